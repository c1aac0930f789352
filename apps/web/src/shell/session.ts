import { callApi } from "../lib/api-fetch.ts";

/** Trades a key or a link's token for an HttpOnly cookie. */
export async function signIn(proof: { key: string } | { token: string }): Promise<void> {
  await callApi("/api/session", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(proof),
  });
}

export async function signOut(): Promise<void> {
  await callApi("/api/session", { method: "DELETE" });
  location.assign("/");
}
