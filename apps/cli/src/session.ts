import { type Client, createClient, graphql, type TadaDocumentNode } from "@scorecast/client";
import WebSocket from "ws";
import { UsageError } from "./exit-codes.ts";
import { closing } from "./terminal/interruption.ts";
import { note } from "./terminal/output.ts";

/** A server to talk to: the one at SCORECAST_URL, or one in this process. */
export interface Session {
  client: Client;
  apiKey: string;
  /** Where links lead. */
  linkBase: string;
  /** The server ends with this command. */
  local: boolean;
  /** A server elsewhere has its own workers, so there these two do nothing. */
  addWorker(slots: number): Promise<void>;
  stopWorker(): Promise<void>;
}

export interface SessionOptions {
  /** The command will call `addWorker`. */
  works?: boolean;
  /** It stays up for people to browse. */
  serving?: boolean | undefined;
  /** Called when the embedded database has told the user that it is waiting, or why. */
  onNotice?: () => void;
}

const SignIn = graphql(`mutation SignIn { signInTokenCreate }`);

export const connect = (url: string, apiKey: string) =>
  createClient({ url, apiKey, webSocket: WebSocket });

export function remoteSession(url: string): Session {
  if (!/^https?:\/\/[^@]+$/i.test(url) || !URL.canParse(url))
    throw new UsageError("SCORECAST_URL must be an address such as https://scorecast.example.com.");
  const apiKey = process.env.SCORECAST_API_KEY?.trim() ?? "";
  if (!/^[\x21-\x7e]+$/.test(apiKey))
    throw new UsageError(
      "SCORECAST_URL is set, so set SCORECAST_API_KEY to one of that server's keys. Or unset it, to use the embedded database.",
    );
  const client = connect(url, apiKey);
  const nothing = async () => {};
  return {
    client,
    apiKey,
    linkBase: client.url,
    local: false,
    addWorker: nothing,
    stopWorker: nothing,
  };
}

export async function withSession<T>(
  use: (session: Session) => Promise<T>,
  { works, serving, onNotice }: SessionOptions = {},
): Promise<T> {
  const url = process.env.SCORECAST_URL?.trim();
  if (url) return use(remoteSession(url));

  const { readSettings, startScorecast } = await import("@scorecast/server");
  const start = () =>
    startScorecast(readSettings(process.env), {
      http: { host: "127.0.0.1", port: 0, serving },
      worker: works ? "later" : undefined,
      notice(message) {
        note(message);
        onNotice?.();
      },
    });
  let worker: { stop(): Promise<void> } | undefined;
  return closing(start, (scorecast) =>
    use({
      client: connect(scorecast.url, scorecast.adminKey),
      apiKey: scorecast.adminKey,
      linkBase: scorecast.linkBase,
      local: true,
      async addWorker(slots) {
        worker = await scorecast.addWorker({ slots });
      },
      stopWorker: async () => worker?.stop(),
    }),
  );
}

/** For a command that is one request. */
export const ask = <R, V>(document: TadaDocumentNode<R, V>, variables: NoInfer<V>) =>
  withSession(({ client }) => client.request(document, variables));

/** A page of the web app, as a link that signs its reader in. */
export async function signInLink(
  { client, linkBase }: Pick<Session, "client" | "linkBase">,
  path: string,
): Promise<string> {
  const link = new URL(linkBase + path);
  link.searchParams.set("token", (await client.request(SignIn)).signInTokenCreate);
  return link.href;
}
