import { print } from "graphql";
import { fromGraphQLErrors } from "./client-error.ts";
import type { TadaDocumentNode } from "./graphql.ts";
import { type Endpoint, type HttpOptions, readJson, send, unexpected } from "./http.ts";
import { scorecards } from "./scorecards.ts";
import {
  type FeedDocument,
  type Update,
  type UpdatesDocument,
  type WatchOptions,
  watchUpdates,
} from "./watch-updates.ts";

export interface ClientOptions {
  /** The server's address, such as `http://127.0.0.1:4800`. */
  url: string;
  /** Left out in a browser that is signed in by cookie. */
  apiKey?: string | undefined;
  /** A WebSocket class in place of the usual one: the browser's, or in the package's Node build `ws`. */
  webSocket?: unknown;
}

export interface UploadOptions {
  /** Its extension says what the format is. */
  filename: string;
  as?: "cases" | "outputs" | "both" | undefined;
  /** The column for each role, or null for none. */
  fields?: object | undefined;
  encoding?: string | undefined;
  /** A workbook's sheet: its name, or its number from 1. */
  sheet?: string | undefined;
  /** False where the first row is data. */
  header?: boolean | undefined;
  /** The dotted path to a nested list of rows. */
  rows?: string | undefined;
  signal?: AbortSignal | undefined;
}

export interface Upload {
  id: string;
  caseCount: number;
  outputCount: number;
  columns: string[];
  mapping: { role: string; column: string }[];
  warnings: string[];
}

function connect({ url, apiKey, webSocket }: ClientOptions) {
  const endpoint: Endpoint = {
    base: url.replace(/(\/graphql)?\/*$/, ""),
    authorization: apiKey ? `Bearer ${apiKey}` : undefined,
  };

  return {
    url: endpoint.base,

    /** Runs a query or a mutation. Throws a `ClientError` when the answer holds errors. */
    async request<R, V>(
      document: TadaDocumentNode<R, V>,
      variables?: NoInfer<V>,
      { signal }: { signal?: AbortSignal | undefined } = {},
    ): Promise<R> {
      const response = await send(endpoint, "/graphql", {
        method: "POST",
        headers: { "content-type": "application/json", accept: "application/json" },
        body: JSON.stringify({ query: print(document), variables }),
        signal,
      });
      const { data, errors } = await readJson<{ data?: R; errors?: Error[] }>(response);
      if (errors?.length) throw fromGraphQLErrors(errors);
      if (!data) throw unexpected(response);
      return data;
    },

    /** Sends a table as it is. Its `id` then goes in a dataset's `upload` or a run's `outputsUpload`. */
    async upload(
      body: NonNullable<HttpOptions["body"]>,
      { filename, as = "cases", fields, encoding, sheet, header, rows, signal }: UploadOptions,
    ): Promise<Upload> {
      const query = new URLSearchParams({ filename, as });
      if (fields) query.set("fields", JSON.stringify(fields));
      for (const [name, value] of Object.entries({ encoding, sheet, rows }))
        if (value) query.set(name, value);
      if (header === false) query.set("header", "false");
      const headers = { "content-type": "application/octet-stream" };
      const options = { method: "POST", headers, body, signal };
      return readJson<Upload>(await send(endpoint, `/api/uploads?${query}`, options));
    },

    /** Any other route of the server, with the key. */
    fetch: (path: string, options?: HttpOptions) => send(endpoint, path, options),

    watchScorecard: <U extends Update>(
      document: UpdatesDocument<U>,
      id: string,
      options?: WatchOptions,
    ) => watchUpdates(endpoint, webSocket, "scorecardUpdates", document, id, options),

    /** For a subscription to `monitorUpdates(id: $id, after: $after)` that selects `cursor`. */
    watchMonitor: <U extends { cursor: string }>(
      document: FeedDocument<"monitorUpdates", U>,
      id: string,
      options?: WatchOptions,
    ) => watchUpdates(endpoint, webSocket, "monitorUpdates", document, id, options),
  };
}

export type Connection = ReturnType<typeof connect>;
export type Client = ReturnType<typeof createClient>;

export function createClient(options: ClientOptions) {
  const connection = connect(options);
  return { ...connection, ...scorecards(connection) };
}
