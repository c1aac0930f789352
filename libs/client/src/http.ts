import { ClientError, fromGraphQLErrors, type Issue } from "./client-error.ts";

export interface Endpoint {
  /** The server's address, without `/graphql`. */
  base: string;
  /** Absent in a browser that is signed in by cookie. */
  authorization?: string | undefined;
}

export interface HttpOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Blob | ReadableStream<Uint8Array>;
  signal?: AbortSignal | undefined;
}

interface Refusal {
  error?: { kind: string; message: string; issues?: Issue[] };
  errors?: { message: string }[];
}

/** Answers with a 2xx response, and throws a `ClientError` for anything else. */
export async function send(
  { base, authorization }: Endpoint,
  path: string,
  options: HttpOptions = {},
): Promise<Response> {
  const init = {
    ...options,
    headers: { ...options.headers, ...(authorization && { authorization }) },
    // Without these two, fetch keeps a copy of a streamed body in case it must send it again.
    redirect: "error",
    window: null,
    duplex: "half",
  };
  const response = await fetch(base + path, init as RequestInit).catch((error: Error) => {
    options.signal?.throwIfAborted();
    const reason = error.cause instanceof Error ? error.cause.message : "";
    const message = `Cannot reach the server at ${base} (${reason || error.message}).`;
    throw new ClientError("Unreachable", message, [], { cause: error });
  });
  if (response.ok) return response;

  const { error, errors } = await readJson<Refusal>(response);
  if (error?.message) throw new ClientError(error.kind, error.message, error.issues);
  if (errors?.length) throw fromGraphQLErrors(errors);
  throw unexpected(response);
}

export async function readJson<T>(response: Response): Promise<T> {
  const body: unknown = await response.json().catch(() => undefined);
  if (typeof body !== "object" || body === null) throw unexpected(response);
  return body as T;
}

export function unexpected({ url, status }: Response): ClientError {
  const message = `${url} did not answer as a Scorecast server does (HTTP ${status}). Check the address.`;
  return new ClientError("RequestFailed", message);
}
