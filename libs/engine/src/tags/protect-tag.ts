import { EntryNotFound, idSchema, parseSpec } from "@scorecast/core";
import {
  deleteProtection,
  findProtections,
  saveProtection,
  type TagProtection,
} from "@scorecast/store";
import { z } from "zod";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { changeEntry } from "../registry/change-entry.ts";
import type { RegistryEntry } from "../registry/entry.ts";
import { requireEntry } from "../registry/resolve.ts";
import { tagSchema } from "./version-tags.ts";

const protectionSchema = z.strictObject({
  judge: idSchema,
  tag: tagSchema,
  dataset: idSchema,
  criterion: idSchema.nullable().default(null),
  minKappa: z.number().min(0).max(1),
  minLabels: z.int32().min(1),
});

/** Sets the bar for later moves, in place of any earlier one. The tag stays where it is. */
export async function protectTag(
  outer: Engine,
  actor: Actor,
  request: z.input<typeof protectionSchema>,
): Promise<TagProtection> {
  requireRole(actor, "admin");
  const { judge: name, ...protection } = parseSpec(protectionSchema, request);
  return changeEntry(
    outer,
    actor,
    { kind: "judge", name, path: "judge" },
    async ({ db }, entry) => {
      await requireEntry(db, actor.workspaceId, "dataset", protection.dataset, "dataset");
      await saveProtection(db, entry, protection);
      const { tag, ...bar } = protection;
      await audit(db, actor, "tag.protected", `judge ${name}@${tag}`, bar);
      return protection;
    },
  );
}

/** Answers with the protection that it lifted. */
export async function unprotectTag(
  outer: Engine,
  actor: Actor,
  { judge: name, tag }: { judge: string; tag: string },
): Promise<TagProtection> {
  requireRole(actor, "admin");
  return changeEntry(
    outer,
    actor,
    { kind: "judge", name, path: "judge" },
    async ({ db }, entry) => {
      const protection = (await findProtections(db, entry)).find((each) => each.tag === tag);
      if (!protection)
        throw new EntryNotFound(
          `The judge "${name}" has no protected tag "${tag.slice(0, 200)}".`,
          "tag",
        );
      await deleteProtection(db, entry, tag);
      await audit(db, actor, "tag.unprotected", `judge ${name}@${tag}`);
      return protection;
    },
  );
}

/** `entry` was read for the actor. */
export function protectionsOf(engine: Engine, entry: RegistryEntry): Promise<TagProtection[]> {
  return findProtections(engine.db, entry);
}
