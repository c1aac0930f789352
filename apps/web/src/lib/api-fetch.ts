import { ClientError } from "@scorecast/client";
import { unreachable } from "./error-message.ts";
import { signal } from "./signal.ts";

export const signedOut = signal(false);

/** `fetch`, which shows the sign-in form on a 401. */
export const apiFetch: typeof fetch = async (input, init) => {
  const response = await fetch(input, init);
  if (response.status === 401) signedOut.set(true);
  return response;
};

/** Calls an `/api` route, and throws its refusal. */
export async function callApi(path: string, init: RequestInit): Promise<Response> {
  const response = await apiFetch(path, init).catch((cause) => {
    throw init.signal?.aborted ? cause : new ClientError("Unreachable", unreachable);
  });
  if (response.ok) return response;
  const body: { error?: Partial<ClientError> } = await response.json().catch(() => ({}));
  const message = body.error?.message ?? `The server answered with status ${response.status}.`;
  throw new ClientError(body.error?.kind ?? "RequestFailed", message, body.error?.issues, {
    cause: body.error,
  });
}
