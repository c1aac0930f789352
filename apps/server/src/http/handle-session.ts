import type { IncomingMessage, ServerResponse } from "node:http";
import { InvalidSpec, isRecord } from "@scorecast/core";
import { createSession, type Engine, endSession, switchWorkspace } from "@scorecast/engine";
import { readJson, sendJson } from "../rest/respond.ts";
import type { RequestAuth } from "./request-auth.ts";

const proofBytes = 16 * 1024;

/**
 * GET says where single sign-on starts, if it is on. POST trades a key or a link's token for the
 * cookie, PATCH switches its workspace, and DELETE signs out.
 */
export async function handleSession(
  engine: Engine,
  auth: RequestAuth,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method === "GET") {
    const { singleSignOn, publicUrl } = engine.config;
    return sendJson(response, 200, {
      singleSignOn: singleSignOn ? `${publicUrl()}/api/sso/start` : null,
    });
  }
  auth.requireOwnOrigin(request);
  if (request.method === "PATCH") {
    const actor = await auth.identify(request);
    const workspace = workspaceIn(await readJson(request, proofBytes));
    await switchWorkspace(engine, actor, workspace);
    return sendJson(response, 200, { workspace });
  }

  const secure = request.headers.origin?.startsWith("https:") ?? false;
  if (request.method === "DELETE") {
    await endSession(engine, auth.sessionOf(request) ?? "");
    response.setHeader("set-cookie", auth.sessionCookie("", new Date(0), secure));
    return sendJson(response, 200, {});
  }
  const { credential, expiresAt, actor } = await createSession(
    engine,
    proofIn(await readJson(request, proofBytes)),
  );
  response.setHeader("set-cookie", auth.sessionCookie(credential, expiresAt, secure));
  sendJson(response, 200, { workspace: actor.workspaceId, role: actor.role, expiresAt });
}

function workspaceIn(body: unknown): string {
  if (isRecord(body) && typeof body.workspace === "string") return body.workspace;
  throw InvalidSpec.at("", 'Send {"workspace": "…"}.');
}

function proofIn(body: unknown): { key: string } | { token: string } {
  const { key, token } = isRecord(body) ? body : {};
  if (typeof key === "string") return { key };
  if (typeof token === "string") return { token };
  throw InvalidSpec.at("", 'Send {"key": "…"} or {"token": "…"}.');
}
