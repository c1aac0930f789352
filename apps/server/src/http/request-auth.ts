import { createHmac } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { Forbidden, InvalidState, Unauthenticated } from "@scorecast/core";
import { type Actor, actIn, authenticate, type Engine } from "@scorecast/engine";
import { parse as parseCookies, serialize } from "cookie";
import { keyOf, rateLimit } from "../rate-limit.ts";
import type { Settings } from "../settings.ts";

const sessionHeader = "x-scorecast-session";

export type RequestAuth = ReturnType<typeof createRequestAuth>;

/** Who is asking, from where, and how often. */
export function createRequestAuth(engine: Engine, settings: Settings) {
  const { secretKey, publicUrl, requestsPerSecond } = settings;
  // Browsers share cookies among a host's ports, so each installation names its own.
  const installation = createHmac("sha256", secretKey).update("cookie name").digest("hex");
  const cookieName = `scorecast_${installation.slice(0, 12)}`;
  const secondsToWait = rateLimit(requestsPerSecond);

  const sessionOf = ({ headers }: IncomingMessage) =>
    parseCookies(headers.cookie ?? "")[cookieName];

  /** SameSite is not enough: to a browser, another port or subdomain is the same site. */
  function requireOwnOrigin({ headers }: IncomingMessage): void {
    const { origin, host, "sec-fetch-site": site = "none" } = headers;
    const own = origin
      ? [publicUrl, `http://${host}`, `https://${host}`].includes(origin)
      : site === "none" || site === "same-origin";
    if (own) return;
    throw new Forbidden(
      "Only Scorecast's own pages may use its cookie. Behind a proxy, set SCORECAST_PUBLIC_URL.",
    );
  }

  function credentialOf(request: IncomingMessage, authorization: unknown): string {
    if (authorization) {
      const key =
        typeof authorization === "string" && /^Bearer +(\S+) *$/i.exec(authorization)?.[1];
      if (key) return key;
      throw new Unauthenticated('Send the key as "Authorization: Bearer <key>".');
    }
    const session = sessionOf(request);
    if (session) requireOwnOrigin(request);
    return session ?? "";
  }

  return {
    cookieName,
    sessionOf,
    requireOwnOrigin,
    /** An empty value that has expired signs out. */
    sessionCookie: (value: string, expires: Date, secure: boolean) =>
      serialize(cookieName, value, {
        httpOnly: true,
        sameSite: "strict",
        path: "/",
        secure,
        expires,
      }),
    /**
     * A browser's tabs share one cookie. Each answer says whom it stands for and where, and a page
     * sends that back, so it cannot act as someone, or somewhere, that it does not show.
     */
    requireSameSession(actor: Actor, request: IncomingMessage, response: ServerResponse): void {
      if (!actor.sessionHash) return;
      const now = `${actor.workspaceId} ${actor.id}`;
      response.setHeader(sessionHeader, now);
      if ((request.headers[sessionHeader] ?? now) === now) return;
      throw new InvalidState(
        "This browser has signed in anew in another tab, so nothing was done.",
      );
    },
    /** `params` are a WebSocket's connection parameters, which stand in for headers. */
    async identify(request: IncomingMessage, params: Record<string, unknown> = {}): Promise<Actor> {
      const { headers } = request;
      const authorization = params.authorization ?? params.Authorization ?? headers.authorization;
      const actor = await authenticate(engine, credentialOf(request, authorization));
      const workspace = params.workspace ?? headers["x-scorecast-workspace"];
      return actIn(engine, actor, typeof workspace === "string" ? workspace : null);
    },
    /** Counts a request, and says how long to wait if it is one too many. */
    overRate(actor: Actor): { seconds: number; message: string } | undefined {
      const seconds = secondsToWait(keyOf(actor));
      if (seconds === 0) return undefined;
      const message = `A key may make ${requestsPerSecond} requests a second. Try again in ${seconds} s, or raise SCORECAST_REQUESTS_PER_SECOND.`;
      return { seconds, message };
    },
  };
}
