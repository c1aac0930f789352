import { EntryNotFound, InvalidSpec, idSchema, parseSpec } from "@scorecast/core";
import {
  findSecret,
  findSecrets,
  removeSecret,
  type SecretRow,
  saveSecret,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { type Actor, requireRole } from "./actor.ts";
import { audit } from "./audit.ts";
import { encryptSecret } from "./secret-cipher.ts";

const maxValueBytes = 64 * 1024;

/** Among a secret's origins, this lets command harnesses have it. */
export const commandOrigin = "command";

/** All that can be read back. */
export type SecretSummary = Pick<SecretRow, "name" | "origins" | "updatedAt">;

const summaryOf = ({ name, origins, updatedAt }: SecretRow) => ({ name, origins, updatedAt });

export async function listSecrets(engine: Engine, actor: Actor): Promise<SecretSummary[]> {
  requireRole(actor, "member");
  return (await findSecrets(engine.db, actor.workspaceId)).map(summaryOf);
}

/** Without `origins`, a secret that exists keeps its own: rotating a key changes nothing else. */
export async function setSecret(
  { db, config }: Engine,
  actor: Actor,
  input: { name: string; value: string; origins?: readonly string[] | null | undefined },
): Promise<SecretSummary> {
  requireRole(actor, "admin");
  const key = { workspaceId: actor.workspaceId, name: parseSpec(idSchema, input.name, ["name"]) };
  const { value } = input;
  if (!value.trim() || value.includes("\0") || Buffer.byteLength(value) > maxValueBytes) {
    throw InvalidSpec.at(
      "value",
      `Give text that is not empty, of ${maxValueBytes / 1024} KiB at most.`,
    );
  }
  const origins =
    input.origins?.map(readOrigin) ?? (await findSecret(db, key.workspaceId, key.name))?.origins;
  const secret = {
    ...key,
    ciphertext: encryptSecret(config.secretKey, key, value),
    origins: [...new Set(origins)],
    updatedAt: new Date(),
  };
  await db.transaction(async (tx) => {
    await saveSecret(tx, secret);
    await audit(tx, actor, "secret.set", secret.name, { origins: secret.origins });
  });
  return summaryOf(secret);
}

export async function deleteSecret(
  engine: Engine,
  actor: Actor,
  name: string,
): Promise<{ name: string }> {
  requireRole(actor, "admin");
  return engine.db.transaction(async (tx) => {
    if (!(await removeSecret(tx, actor.workspaceId, name))) {
      throw new EntryNotFound(
        'No secret of this workspace has that name. See "scorecast secret list".',
        "name",
      );
    }
    await audit(tx, actor, "secret.deleted", name);
    return { name };
  });
}

function readOrigin(text: string, index: number): string {
  if (text.trim() === commandOrigin) return commandOrigin;
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol) && !url.host.includes("*")) return url.origin;
  throw InvalidSpec.at(
    `origins[${index}]`,
    `Give one exact address such as https://llm.example.com, or "${commandOrigin}" for command harnesses.`,
  );
}
