import type { IncomingMessage, ServerResponse } from "node:http";
import { InvalidSpec, Problem, parseJsonText, Unauthenticated } from "@scorecast/core";
import { type Engine, signInPerson } from "@scorecast/engine";
import { parse as parseCookies, serialize } from "cookie";
import { z } from "zod";
import { sendPage } from "../http/page.ts";
import type { RequestAuth } from "../http/request-auth.ts";
import { statusOf } from "../rest/respond.ts";
import type { OidcSettings } from "../settings.ts";
import { connectProvider, newAttempt, reasonOf } from "./connect-provider.ts";

const attemptSeconds = 15 * 60;
/** A cookie holds 4 KiB. */
const longestReturn = 1500;

const keptSchema = z.object({ nonce: z.string(), verifier: z.string(), returnTo: z.string() });

/** `/api/sso/start` sends a browser to the provider, which sends it back to `/api/sso/callback`. */
export function createSingleSignOn(engine: Engine, auth: RequestAuth, settings: OidcSettings) {
  const provider = connectProvider(engine, settings);
  // Never the request's Host header, which its sender chooses.
  const origin = new URL(engine.config.publicUrl() ?? "").origin;
  const secure = origin.startsWith("https:");

  // One cookie for each attempt, so that two tabs can sign in at once, through any server.
  // The prefix keeps another subdomain from planting an attempt of its own.
  const cookieOf = (state: string) => `${secure ? "__Host-" : ""}${auth.cookieName}_${state}`;
  const keep = (state: string, value: string, maxAge: number) =>
    serialize(cookieOf(state), value, {
      httpOnly: true,
      sameSite: "lax",
      path: "/",
      secure,
      maxAge,
    });

  function ownAddress(given: string): string {
    const url = URL.parse(given, origin);
    if (url?.origin !== origin || url.protocol === "blob:")
      throw InvalidSpec.at(
        "",
        "This sign-in link leads on to another site, so it was not followed.",
      );
    return url.href.length > longestReturn ? origin : url.href;
  }

  function failed(error: unknown): never {
    const reason = reasonOf(error).slice(0, 300);
    engine.config.log.warn({ reason }, "A single sign-on failed");
    throw new Unauthenticated(
      `Signing in through ${settings.issuer} failed (${reason}). Try again, and tell the operator if it goes on.`,
    );
  }

  async function start({ searchParams }: URL, response: ServerResponse): Promise<string> {
    const returnTo = ownAddress(searchParams.get("returnTo") ?? "/");
    const attempt = newAttempt();
    const url = await provider
      .signInUrl(`${origin}/api/sso/callback`, attempt, searchParams.has("afresh"))
      .catch(failed);
    const { state, ...kept } = attempt;
    const value = JSON.stringify({ ...kept, returnTo });
    response.setHeader("set-cookie", keep(state, value, attemptSeconds));
    return url.href;
  }

  async function finish(url: URL, response: ServerResponse): Promise<string> {
    const state = url.searchParams.get("state") ?? "";
    const cookie = parseCookies(response.req.headers.cookie ?? "")[cookieOf(state)];
    const kept = keptSchema.safeParse(parseJsonText(cookie ?? "")).data;
    if (!kept || !/^[\w-]+$/.test(state)) {
      throw new Unauthenticated(
        "This sign-in was not started in this browser, took too long, or is already finished. Start it again.",
      );
    }
    response.setHeader("set-cookie", keep(state, "", 0));
    const returnTo = ownAddress(kept.returnTo);
    const identity = await provider.identify(url, { ...kept, state }).catch(failed);
    const { credential, expiresAt } = await signInPerson(engine, identity);
    response.appendHeader("set-cookie", auth.sessionCookie(credential, expiresAt, secure));
    return returnTo;
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const url = new URL(origin + request.url);
    try {
      const location = await (url.pathname.endsWith("/start") ? start : finish)(url, response);
      response.writeHead(303, { location }).end();
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      sendPage(response, statusOf(error.kind), refusalPage(error.message));
    }
  };
}

const asHtml = (text: string) => text.replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The browser is between the provider and the web app, so this is a page of its own. */
const refusalPage = (message: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not signed in · Scorecast</title>
<main style="max-width: 26rem; margin: 18dvh auto 0; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere">
  <h1 style="font-size: 1.25rem">You were not signed in</h1>
  <p role="alert">${asHtml(message)}</p>
  <p><a href="/">Back to Scorecast</a> · <a href="/api/sso/start?afresh">Use another account</a></p>
</main>
</html>`;
