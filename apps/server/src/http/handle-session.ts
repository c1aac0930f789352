import type { IncomingMessage, ServerResponse } from "node:http";
import { InvalidSpec, isRecord } from "@scorecast/core";
import { createSession, type Engine, endSession } from "@scorecast/engine";
import { serialize } from "cookie";
import { readJson, sendJson } from "../rest/respond.ts";
import type { RequestAuth } from "./request-auth.ts";

const proofBytes = 16 * 1024;

/** POST trades a key or a link's token for the cookie, and DELETE signs out. */
export async function handleSession(
  engine: Engine,
  auth: RequestAuth,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  auth.requireOwnOrigin(request);
  function setCookie(value: string, expires: Date): void {
    const secure = request.headers.origin?.startsWith("https:") ?? false;
    const options = { httpOnly: true, sameSite: "strict", path: "/", secure, expires } as const;
    response.setHeader("set-cookie", serialize(auth.cookieName, value, options));
  }

  if (request.method === "DELETE") {
    await endSession(engine, auth.sessionOf(request) ?? "");
    setCookie("", new Date(0));
    return sendJson(response, 200, {});
  }
  const { credential, expiresAt, actor } = await createSession(
    engine,
    proofIn(await readJson(request, proofBytes)),
  );
  setCookie(credential, expiresAt);
  sendJson(response, 200, { workspace: actor.workspaceId, role: actor.role, expiresAt });
}

function proofIn(body: unknown): { key: string } | { token: string } {
  const { key, token } = isRecord(body) ? body : {};
  if (typeof key === "string") return { key };
  if (typeof token === "string") return { token };
  throw InvalidSpec.at("", 'Send {"key": "…"} or {"token": "…"}.');
}
