import { callApi, tellTabs } from "../lib/api-fetch.ts";

const send = (method: string, body?: object) =>
  callApi("/api/session", {
    method,
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });

/** Trades a key or a link's token for an HttpOnly cookie. */
export const signIn = (proof: { key: string } | { token: string }) => send("POST", proof);

/** Where single sign-on starts, or null if the server has none. */
export async function singleSignOnUrl(): Promise<string | null> {
  return (await (await send("GET")).json()).singleSignOn;
}

export async function switchWorkspace(workspace: string): Promise<void> {
  await send("PATCH", { workspace });
  // Any other page may name something that only the last workspace has.
  location.assign(location.pathname === "/settings" ? "/settings" : "/");
}

export async function signOut(): Promise<void> {
  await send("DELETE");
  tellTabs();
  location.assign("/");
}
