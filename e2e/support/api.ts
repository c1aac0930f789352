import { createClient } from "@scorecast/client";
import { type Client, createClient as createSocket } from "graphql-ws";
import WebSocket from "ws";

// biome-ignore lint/suspicious/noExplicitAny: tests read answers without annotations
type Data = any;
type Variables = Record<string, unknown>;

export type Api = ReturnType<typeof apiOf>;

/** Ways to call a server with one key. */
export function apiOf(url: string, key: string) {
  const authorization = `Bearer ${key}`;
  const send = (path: string, init: RequestInit = {}) =>
    fetch(url + path, { ...init, headers: { authorization, ...init.headers } });
  const post = (
    query: string,
    variables: Variables | undefined,
    accept: string,
    signal?: AbortSignal,
  ) =>
    send("/graphql", {
      method: "POST",
      headers: { "content-type": "application/json", accept },
      body: JSON.stringify({ query, variables }),
      signal,
    });
  const ask = async (query: string, variables?: Variables): Promise<Data> =>
    (await post(query, variables, "application/json")).json();

  return {
    url,
    key,
    /** The typed client. */
    client: createClient({ url, apiKey: key, webSocket: WebSocket }),
    fetch: send,
    /** The whole answer, with its errors. */
    ask,
    /** The answer's data. An error is thrown with the operation and the answer. */
    async query(query: string, variables?: Variables): Promise<Data> {
      const answer = await ask(query, variables);
      if (!answer.data || answer.errors)
        throw new Error(`${query}\n${JSON.stringify(answer, null, 2)}`);
      return answer.data;
    },
    /** A graphql-ws client that does not reconnect. Dispose of it. */
    socket: (): Client =>
      createSocket({
        url: `${url.replace("http", "ws")}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: { authorization },
        retryAttempts: 0,
      }),
    /** A subscription's answers, over server-sent events. */
    async *events(
      query: string,
      variables?: Variables,
      signal?: AbortSignal,
    ): AsyncGenerator<Data> {
      const { body } = await post(query, variables, "text/event-stream", signal);
      let rest = "";
      for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
        const lines = text.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop() ?? "";
        for (const line of lines) if (line.startsWith("data: ")) yield JSON.parse(line.slice(6));
      }
    },
  };
}
