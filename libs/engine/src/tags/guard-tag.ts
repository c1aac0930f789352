import {
  countOf,
  draftJudge,
  entryOf,
  formatRef,
  InvalidSpec,
  judgeMetric,
  normalizeVersion,
  type PinnedScorer,
  parseRef,
  scorerRefs,
  withMembers,
} from "@scorecast/core";
import {
  findProtections,
  type TagMove,
  type TagProtection,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, hasRole } from "../access/actor.ts";
import { calibrateVersion } from "../decisions/judge-calibrations.ts";
import type { Engine } from "../engine.ts";
import type { RegistryEntry } from "../registry/entry.ts";
import { Pinner } from "../scorecards/pinner.ts";
import { ScorerPinner } from "../scorecards/scorer-pinner.ts";

/**
 * Refuses a move that the tag's protection does not allow. The bar holds for admins too. Answers
 * with the warnings of the kappa that allowed it.
 */
export async function guardTag(
  engine: Engine,
  actor: Actor,
  entry: RegistryEntry,
  { tag, to }: TagMove,
): Promise<string[]> {
  const protection = (await findProtections(engine.db, entry)).find((each) => each.tag === tag);
  if (!protection) return [];
  const subject = `The tag "${tag}" of the judge "${entry.name}" is protected`;
  if (!to) {
    if (hasRole(actor, "admin")) return [];
    throw InvalidSpec.at(
      "tag",
      `${subject}: only an admin can remove it, or delete its version. Move it to another version first.`,
    );
  }

  const lack = await shortfall(engine, to as VersionRow<"judge">, protection);
  if (typeof lack !== "string") return lack.warnings;
  const { minKappa, minLabels, dataset, criterion } = protection;
  const on = criterion === null ? "" : ` for the criterion "${criterion}"`;
  throw InvalidSpec.at(
    "tag",
    `${subject}: it needs a kappa of ${minKappa} or more${on}, on ${minLabels} or more labels of "${dataset}". ${entry.name}@${to.version} ${lack}`,
  );
}

/** What keeps the version from the tag, and the remedy. If nothing does, its warnings. */
async function shortfall(
  engine: Engine,
  version: VersionRow<"judge">,
  { dataset, criterion, minKappa, minLabels }: TagProtection,
): Promise<string | { warnings: string[] }> {
  const { workspaceId, name, content } = version;
  const pinner = new ScorerPinner(new Pinner(engine, workspaceId));
  const judge = await pinner.pin(draftJudge(name, content));
  const cause = withMembers(judge).find(({ unavailable }) => unavailable)?.unavailable;
  if (cause) return `cannot run. ${cause.reason}`;
  const loose = withMembers(judge).flatMap(looseRefs);
  if (loose.length > 0)
    return `could change after it was calibrated, as its refs are not exact. Register a version with ${loose.join(" and ")}, and run it.`;

  const metric = judgeMetric(name, criterion ?? undefined);
  const calibrations = await calibrateVersion(engine, version, { workspaceId, dataset }, judge);
  const calibration = calibrations.find((each) => each.metric === metric);
  const { kappa = null, labelled = 0, warnings = [] } = calibration ?? {};
  if (labelled === 0)
    return `has no ${metric} score on a labelled output. Run it on that dataset, and label its outputs.`;

  const figure = kappa === null ? "an undefined kappa" : `a kappa of ${shown(kappa, minKappa)}`;
  const figures = [`has ${figure} on ${countOf(labelled, "label")}.`, ...warnings].join(" ");
  if (labelled < minLabels) return `${figures} Label more of its outputs.`;
  if (kappa === null) return `${figures} Label some outputs that deserve another answer.`;
  return kappa < minKappa ? `${figures} Its disagreements show what to improve.` : { warnings };
}

/** A raw model name is no ref: it resolves to no version. */
function looseRefs({ source, pins, members }: PinnedScorer): string[] {
  return scorerRefs(source).flatMap(({ kind, ref }) => {
    if (ref === null) return [];
    const { name, selector = "" } = parseRef(ref);
    const pinned =
      kind === "judge"
        ? members.map(entryOf)
        : Object.values(pins).filter((pin) => pin.kind === kind);
    const version = pinned.find((each) => each?.name === name)?.version;
    if (!version || normalizeVersion(selector) !== null) return [];
    return [`the ${kind} ${name}@${version} in place of "${formatRef(ref)}"`];
  });
}

/** Four places, unless those would round a miss up to the bar. */
function shown(kappa: number, bar: number): string {
  const rounded = kappa.toFixed(4);
  return kappa < bar && Number(rounded) >= bar ? String(kappa) : rounded;
}
