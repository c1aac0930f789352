import {
  draftJudge,
  EntryNotFound,
  InvalidSpec,
  idSchema,
  judgeMetric,
  ownMetrics,
  parseSpec,
} from "@scorecast/core";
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
import { isLive, type RegistryEntry } from "../registry/entry.ts";
import { requireEntry } from "../registry/resolve.ts";
import { Pinner } from "../scorecards/pinner.ts";
import { ScorerPinner } from "../scorecards/scorer-pinner.ts";
import { tagSchema } from "./version-tags.ts";

const protectionSchema = z.strictObject({
  judge: idSchema,
  tag: tagSchema,
  dataset: idSchema,
  criterion: idSchema.nullable().default(null),
  minKappa: z.number().min(0).max(1),
  minLabels: z.int32().min(1),
  expectNew: z.boolean().nullish(),
});

/** Sets the bar for later moves, in place of any earlier one. The tag stays where it is. */
export async function protectTag(
  outer: Engine,
  actor: Actor,
  request: z.input<typeof protectionSchema>,
): Promise<TagProtection> {
  requireRole(actor, "admin");
  const { judge: name, expectNew, ...protection } = parseSpec(protectionSchema, request);
  return changeEntry(
    outer,
    actor,
    { kind: "judge", name, path: "judge" },
    async (engine, entry) => {
      const { db } = engine;
      const { tag, ...bar } = protection;
      await requireEntry(db, actor.workspaceId, "dataset", protection.dataset, "dataset");
      if (bar.criterion !== null) await requireCriterion(engine, entry, bar.criterion);
      if (expectNew && (await findProtections(db, entry)).some((each) => each.tag === tag))
        throw InvalidSpec.at(
          "tag",
          `The tag "${tag}" is protected already. Look at its bar, then try again.`,
        );
      await saveProtection(db, entry, protection);

      await audit(db, actor, "tag.protected", `judge ${name}@${tag}`, bar);
      return protection;
    },
  );
}

/** No version could ever take a tag that waits for a criterion which none of them scores. */
async function requireCriterion(
  engine: Engine,
  { workspaceId, name, versions }: RegistryEntry<"judge">,
  criterion: string,
): Promise<void> {
  const pinner = new ScorerPinner(new Pinner(engine, workspaceId));
  const prefix = judgeMetric(name, "");
  const known = new Set<string>();
  for (const { content } of versions.filter(isLive)) {
    for (const { metric } of ownMetrics(await pinner.pin(draftJudge(name, content))))
      if (metric.startsWith(prefix)) known.add(metric.slice(prefix.length));
    if (known.has(criterion)) return;
  }
  const remedy = known.size > 0 ? `Use one of ${[...known].join(", ")}, or leave` : "Leave";
  throw InvalidSpec.at(
    "criterion",
    `The judge "${name}" has no criterion "${criterion}". ${remedy} it out for the overall score.`,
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
