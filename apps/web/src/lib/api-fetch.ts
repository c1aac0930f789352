import { ClientError } from "@scorecast/client";
import { unreachable } from "./error-message.ts";
import { signal } from "./signal.ts";

export const signedOut = signal(false);
/** Another tab has made the cookie stand for someone else, or for another workspace. */
export const sessionChanged = signal(false);

const sessionHeader = "x-scorecast-session";

/** Whom this tab shows and where, as the server's first answer put it: `<workspace> <actor>`. */
let shown: string | undefined;
/** What was shown until the last sign-in on this page. */
let shownBefore: string | undefined;

/** Tabs share one cookie, so each tells the others when it may have changed. */
const tabs = typeof window === "undefined" ? undefined : new BroadcastChannel(sessionHeader);
export const tellTabs = () => tabs?.postMessage(null);
export const onOtherTab = (listener: () => void) => tabs?.addEventListener("message", listener);

/** Has this tab take whatever the cookie stands for now. */
export function acceptSession(): void {
  shownBefore = shown ?? shownBefore;
  shown = undefined;
  sessionChanged.set(false);
}

function noteSession(now: string): void {
  if (shown === undefined) {
    shown = now;
    tellTabs();
    // What was typed is kept, unless it was meant for another workspace.
    if (shownBefore && shownBefore.split(" ")[0] !== now.split(" ")[0]) location.reload();
  }
  sessionChanged.set(now !== shown);
}

/** `fetch`, which notices when the session has ended or changed. The server then does nothing. */
export const apiFetch: typeof fetch = async (input, init) => {
  const headers = new Headers(init?.headers);
  if (shown) headers.set(sessionHeader, shown);
  const response = await fetch(input, { ...init, headers });
  const now = response.headers.get(sessionHeader);
  if (now) noteSession(now);
  if (response.status === 401) {
    sessionChanged.set(false);
    signedOut.set(true);
  }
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
