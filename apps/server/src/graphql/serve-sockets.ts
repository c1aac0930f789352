import { setMaxListeners } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { limits, Problem } from "@scorecast/core";
import { type Actor, type Engine, onRevoked } from "@scorecast/engine";
import type { ExecutionArgs, GraphQLError } from "graphql";
import { CloseCode, handleProtocols, makeServer, type SubscribePayload } from "graphql-ws";
import { type WebSocket, WebSocketServer } from "ws";
import type { RequestAuth } from "../http/request-auth.ts";
import { LimitExceeded } from "../memory-turns.ts";
import { keyOf } from "../rate-limit.ts";
import type { GraphQL } from "./create-graphql.ts";
import { dropWhenSilent } from "./drop-when-silent.ts";
import { largeMessages } from "./large-messages.ts";
import { pastLimit } from "./query-limits.ts";
import { showError } from "./show-error.ts";
import type { Answer, Subscriptions } from "./subscriptions.ts";

/** All that a connection may send before it has shown a key. */
const greetingBytes = 64 * 1024;
/** With more than this unsent, a connection is not read until its client takes some. */
const backlogBytes = 1024 * 1024;

interface Parts {
  engine: Engine;
  auth: RequestAuth;
  graphql: GraphQL;
  subscriptions: Subscriptions;
}

/** GraphQL over WebSocket, by the graphql-ws protocol. */
export function serveSockets(parts: Parts) {
  const server = new WebSocketServer({
    noServer: true,
    handleProtocols,
    maxPayload: limits.requestBytes,
  });
  return {
    upgrade(request: IncomingMessage, stream: Duplex, head: Buffer) {
      server.handleUpgrade(request, stream, head, (socket) => serve(parts, socket, request));
    },
    close() {
      server.close();
      for (const socket of server.clients) {
        socket.close(1001, "The server is stopping");
        setTimeout(() => socket.terminate(), 1000).unref();
      }
    },
  };
}

function serve(parts: Parts, socket: WebSocket, request: IncomingMessage): void {
  const { engine, auth, graphql, subscriptions } = parts;
  const show = (error: unknown) => showError(engine.config.log, error);
  const ended = new AbortController();
  setMaxListeners(0, ended.signal);
  let actor: Actor | undefined;
  let messageBytes = 0;
  const messages = largeMessages(socket, request.socket, () => (actor ? keyOf(actor) : ""));
  const resume = () => messages.isWaiting() || socket.resume();

  // Resolves when the kernel has the bytes, so a client that stops reading stalls its streams.
  const send = async (text: string) => {
    await new Promise((resolve) => socket.send(text, resolve));
    resume();
  };
  // Nor may it go on asking, as every answer would wait here.
  request.socket
    .on("data", () => socket.bufferedAmount > backlogBytes && socket.pause())
    .on("drain", resume);
  const refuse = (code: number, reason: string) => {
    socket.close(code, Buffer.from(reason).toString("utf8", 0, 120));
    ended.abort();
  };

  async function prepare(id: string, { query, variables, operationName }: SubscribePayload) {
    const wait = actor && auth.overRate(actor);
    if (wait) return [pastLimit(wait.message, 429)];
    const { schema, parse, validate, execute } = graphql.yoga.getEnveloped({ engine, actor });
    const document = parse(query);
    const errors: GraphQLError[] = validate(schema, document);
    if (errors.length > 0) return errors;
    // The protocol calls this as soon as it is handed the message.
    const contextValue = { engine, actor, requestBytes: messageBytes };
    return {
      schema,
      document,
      operationName,
      variableValues: variables,
      contextValue,
      rootValue: { id, execute },
    };
  }
  const operationOf = (args: ExecutionArgs) =>
    args.rootValue as { id: string; execute(args: ExecutionArgs): Promise<never> };

  const protocol = makeServer({
    connectionInitWaitTimeout: 10_000,
    async onConnect({ connectionParams }) {
      try {
        actor = await auth.identify(request, connectionParams);
      } catch (error) {
        refuse(error instanceof Problem ? CloseCode.Forbidden : 1013, show(error).message);
        return false;
      }
      if (ended.signal.aborted) return false;
      const revoked = () => refuse(CloseCode.Forbidden, "This key or session has ended.");
      ended.signal.addEventListener("abort", onRevoked(engine, actor, revoked));
      return true;
    },
    onSubscribe: (_context, id, payload) => prepare(id, payload).catch((error) => [show(error)]),
    // As a generator, it learns when its answer has been sent.
    async *execute(args) {
      const sent = new AbortController();
      const contextValue = { ...Object(args.contextValue), sent: sent.signal };
      try {
        yield await operationOf(args).execute({ ...args, contextValue });
      } finally {
        sent.abort();
      }
    },
    async subscribe(args) {
      const answers = await subscriptions.subscribe(args, ended.signal);
      if (!(Symbol.asyncIterator in answers)) return answers;
      const opening = `{"id":${JSON.stringify(operationOf(args).id)},"type":"next","payload":`;
      return sendingItself(answers, (answer) => send(`${opening}${answer.stringify()}}`));
    },
  });

  const closed = protocol.opened(
    {
      protocol: socket.protocol,
      send,
      close: refuse,
      onMessage(handle) {
        socket.on("message", (data: Buffer) => {
          const handOver = async () => {
            messageBytes = data.length;
            if (!ended.signal.aborted) await handle(String(data));
          };
          messages.inTurn(data, handOver).catch((error) => {
            const code = error instanceof LimitExceeded ? 1009 : CloseCode.InternalServerError;
            refuse(code, show(error).message);
          });
        });
      },
    },
    undefined,
  );

  const boundGreeting = () => {
    if (actor) request.socket.off("data", boundGreeting);
    else if (request.socket.bytesRead > greetingBytes) socket.terminate();
  };
  request.socket.on("data", boundGreeting);

  dropWhenSilent(socket, request.socket, messages.isWaiting);
  // ws closes the connection itself after a bad frame.
  socket.on("error", () => {});
  socket.once("close", (code, reason) => {
    ended.abort();
    closed(code, String(reason)).catch(show);
  });
}

/** graphql-ws would serialise each answer again for every subscriber, so it is shown only the end. */
function sendingItself(
  answers: AsyncIterableIterator<Answer>,
  send: (answer: Answer) => Promise<void>,
): AsyncGenerator<never, void> {
  const generator = (async function* () {
    for await (const answer of answers) await send(answer);
    yield* [];
  })();
  return Object.assign(generator, { return: async () => answers.return?.() });
}
