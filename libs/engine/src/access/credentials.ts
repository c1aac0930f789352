import { createHmac, randomBytes } from "node:crypto";
import type { Engine } from "../engine.ts";

/** The prefix is hashed with the rest, so one kind of credential cannot pass for another. */
export const prefixes = { key: "sck_", session: "scs_", token: "sct_" } as const;

export function newCredential(kind: keyof typeof prefixes): string {
  return prefixes[kind] + randomBytes(24).toString("hex");
}

/** Ties a session to the operator's present key, without storing anything that reveals that key. */
export function operatorProof(engine: Engine, credential: string): string {
  return createHmac("sha256", credential).update(engine.config.adminKey).digest("base64url");
}
