import {
  graderSpecSchema,
  hasEnded,
  InvalidSpec,
  idSchema,
  isRecord,
  limits,
  normalizeVersion,
  type Plan,
  parseJsonText,
  parseSpec,
  pinnedVersions,
  type RegistryKind,
  readPlan,
  reclaim,
  registryKinds,
  type ScorecardStatus,
  snapshotSchema,
  stepLists,
} from "@scorecast/core";
import { type MovedTable, notify, storableJson, type TextRow } from "@scorecast/store";
import { z } from "zod";
import type { Engine } from "../engine.ts";
import { monitorTopic } from "../monitors/change-monitor.ts";
import { checkEntry } from "../registry/check-entry.ts";
import { checkCase } from "../uploads/check-case.ts";
import type { ImportedIds } from "./imported-ids.ts";

export interface Adoption {
  /** Its database is the import's transaction. */
  engine: Engine;
  workspaceId: string;
  ids: ImportedIds;
  pausedRuns: number;
  stoppedMonitors: number;
}

/**
 * Makes a row of a file fit for this database, in place. Anyone can edit a file, so what a worker
 * would act on passes the checks that it passed when it was first stored. Throws `InvalidSpec`.
 */
export async function adoptRow(table: MovedTable, row: TextRow, adoption: Adoption): Promise<void> {
  for (const [column, target] of Object.entries(table.refers ?? {})) {
    if (row[column] != null) row[column] = adoption.ids.require(target, row[column]);
  }
  await adopters[table.name]?.(row, adoption);
}

/** The uuids that are given their values here, and not by a table's `refers`. */
export const adoptedIds = [
  "uploads.id",
  "registry_versions.id",
  "scorecards.id",
  "scorecards.parent_id",
  "scorecards.version_ids",
];

const adopters: Record<string, (row: TextRow, adoption: Adoption) => unknown> = {
  async uploads(row, { ids }) {
    row.id = await ids.define("uploads", row.id);
  },
  cases: (row) => checkCase(jsonIn(row, "data"), 1, ""),
  observations: (row) => row.evidence && parseSpec(evidenceSchema, jsonIn(row, "evidence")),
  async registry_versions(row, adoption) {
    row.id = await adoption.ids.define("registry_versions", row.id);
    const { kind, name, version } = parseSpec(versionSchema, row);
    if (normalizeVersion(version) !== version) throw InvalidSpec.at("version", "It is not semver.");
    if ((kind === "dataset") !== Boolean(row.upload_id))
      throw InvalidSpec.at("upload_id", "Datasets have cases, and nothing else has.");
    await checkContent(kind, jsonIn(row, "content"), adoption, name);
  },
  scorecards: adoptScorecard,
  async monitors(row, adoption) {
    await checkContent("monitor", jsonIn(row, "spec"), adoption, row.name ?? "");
    parseSpec(monitorRowSchema, { metrics: jsonIn(row, "metrics"), state: jsonIn(row, "state") });
    // It never spends money again unasked.
    if (row.plan) adoption.stoppedMonitors += 1;
    row.plan = null;
    row.check_at = null;
    // So that the traces which it left waiting are counted as unscored.
    await notify(adoption.engine.db, monitorTopic, "");
  },
  monitor_queue(row) {
    row.held_by = null;
  },
  monitor_events(row) {
    if (row.kind === "ALERT") row.ended_at ??= new Date().toISOString();
  },
};

const monitorRowSchema = z.object({
  metrics: z.array(z.object({ metric: z.string() })),
  state: z.object({
    spend: z.object({ day: z.number(), usd: z.number() }),
    groups: z.array(z.object({})),
  }),
});
const evidenceSchema = z.object({ snapshot: snapshotSchema.optional() });
const versionSchema = z.object({
  kind: z.enum(Object.keys(registryKinds) as RegistryKind[]),
  name: idSchema,
  version: z.string(),
});

const pin = z.looseObject({ content: z.looseObject({}) });
const harnessPin = pin.extend({ model: pin.optional() });
const pins = z.record(
  z.string(),
  harnessPin.extend({ kind: z.enum(["rubric", "model", "harness", "judge"]) }),
);
const scorerSchema = z.object({
  source: z.union([
    z.strictObject({ grader: graderSpecSchema }),
    z.strictObject({ judge: z.string(), entry: pin.nullable() }),
  ]),
  metric: z.string(),
  pins,
  members: z.tuple([]),
  runtime: idSchema.nullable(),
});
const planSchema = z.object({
  dataset: pin,
  harness: harnessPin.optional(),
  localHarness: harnessPin.optional(),
  user: z
    .object({
      player: harnessPin.extend({ kind: z.enum(["model", "harness"]) }),
      instructions: z.string(),
      maxTurns: z.int().min(1).max(limits.turns),
    })
    .optional(),
  steps: z.array(scorerSchema.extend({ list: z.enum(stepLists), members: z.array(scorerSchema) })),
  casePins: pins.nullable(),
  required: z.array(z.string()).optional(),
  judgeModel: pin.optional(),
  trials: z.int().min(1).max(limits.trials),
  concurrency: z.int().min(1).max(limits.concurrency),
  runtime: idSchema,
});

const range = z.object({
  from: z.int().min(0),
  to: z.int().min(0),
  runtime: idSchema.optional(),
  strikes: z.int().optional(),
  withoutOutput: z.boolean().optional(),
});
const workSchema = z.object({
  unclaimed: z.array(range),
  tickets: z.record(z.string(), range),
  nextTicket: z.int(),
  pace: z.number(),
});

async function adoptScorecard(row: TextRow, adoption: Adoption): Promise<void> {
  const { ids, engine } = adoption;
  row.id = await ids.define("scorecards", row.id);
  row.parent_id &&= await ids.mention("scorecards", row.parent_id);

  const gate = row.gate && jsonIn(row, "gate");
  if (isRecord(gate) && gate.baseline && gate.baseline !== "saved") {
    row.gate = storableJson({ ...gate, baseline: await ids.mention("scorecards", gate.baseline) });
  }

  const plan = planIn(row);
  parseSpec(planSchema, plan, ["plan"]);
  const versionIds = new Set<string>();
  for (const [kind, pinned] of pinnedVersions(plan)) {
    await checkContent(kind, pinned.content, adoption);
    pinned.versionId &&= await ids.mention("registry_versions", pinned.versionId);
    if (pinned.versionId) versionIds.add(pinned.versionId);
  }
  // A shared server reads no folder that a user names.
  if (engine.config.mode === "shared") plan.dir = undefined;
  row.plan = storableJson(plan);
  row.version_ids = `{${[...versionIds]}}`;

  // Jobs and workers stay behind, and a run never spends money again unasked.
  const work = parseSpec(workSchema, jsonIn(row, "work"), ["work"]);
  reclaim(work);
  row.work = JSON.stringify(work);
  row.host = null;
  if (hasEnded({ status: row.status as ScorecardStatus })) {
    if (!row.finished_at) throw InvalidSpec.at("finished_at", "It is missing.");
    return;
  }
  adoption.pausedRuns += 1;
  if (row.status !== "PAUSED")
    row.status_reason = "It was under way when it was exported. Resume goes on where it stopped.";
  row.status = "PAUSED";
}

async function checkContent(
  kind: RegistryKind,
  content: unknown,
  { engine, workspaceId }: Adoption,
  id = "pinned",
) {
  if (!isRecord(content)) throw InvalidSpec.at("content", "It is no object.");
  if (kind !== "dataset")
    await checkEntry(engine.db, workspaceId, { kind, spec: { ...content, id }, path: kind });
}

function planIn(row: TextRow): Plan {
  const stored = jsonIn(row, "plan");
  try {
    return readPlan(stored);
  } catch (error) {
    throw error instanceof TypeError ? InvalidSpec.at("plan", "It is no plan.") : error;
  }
}

function jsonIn(row: TextRow, column: string): unknown {
  const value = parseJsonText(row[column] ?? "");
  if (value === undefined) throw InvalidSpec.at(column, "It is not JSON.");
  return value;
}
