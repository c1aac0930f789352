import {
  checksAtStop,
  EntryNotFound,
  evaluateGate,
  type GateComparison,
  type GateResult,
  hasEnded,
  InvalidSpec,
  parseSaved,
  type RunSpec,
  type SavedScorecard,
} from "@scorecast/core";
import {
  findBaselineDeletion,
  findScorecard,
  type PinnedGate,
  pageScorecards,
  type ScorecardKey,
  type ScorecardRow,
  saveGateResult,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { baselineSource, type CaseSource, storedSource } from "./case-source.ts";
import { compareForGate } from "./comparison.ts";
import { hasStoppedEarly, stopRuleOf } from "./early-stop.ts";
import type { Pinner } from "./pinner.ts";
import { scorecardStartingWith, summaryOf } from "./queries.ts";

/** Fixes the baseline at submit, so that a later run of the same name does not become it. */
export async function pinGate(
  { engine, workspaceId, warnings }: Pinner,
  {
    gate,
    savedBaseline,
    allowMissingBaseline,
  }: Pick<RunSpec, "gate" | "savedBaseline" | "allowMissingBaseline">,
): Promise<{ gate: PinnedGate | null; saved?: SavedScorecard }> {
  if (savedBaseline !== undefined) {
    const saved = parseSaved(savedBaseline, ["gate", "baseline"]);
    if (saved.stoppedEarly) throw stoppedBaseline();
    return { gate: { spec: gate ?? {}, baseline: "saved" }, saved };
  }
  if (!gate) return { gate: null };

  const { baseline: wanted, ...withoutBaseline } = gate;
  const baseline =
    wanted === undefined ? undefined : await findBaseline(engine, workspaceId, wanted);
  const deleted = wanted && (await deletionSince(engine, workspaceId, wanted, baseline));
  if (baseline) {
    if (deleted) warnings.add(`${deleted}, so the gate compares with an older one.`);
    return { gate: { spec: gate, baseline: baseline.id } };
  }

  if (!allowMissingBaseline) {
    if (wanted !== undefined) {
      throw new EntryNotFound(
        deleted
          ? `${deleted}. Run it again, or name another.`
          : `There is no baseline "${wanted}": no scorecard has that id, and none of that name ran to its end and passed its gate. On a first run, pass --allow-missing-baseline.`,
        "gate.baseline",
      );
    }
    if (gate.maxRegressed !== undefined) {
      throw InvalidSpec.at(
        "gate.maxRegressed",
        'This needs a baseline to count against. Set "baseline", or pass --baseline.',
      );
    }
  }
  if (deleted) warnings.add(`${deleted}, so the gate makes no comparison.`);
  else if (wanted !== undefined)
    warnings.add(`There is no baseline "${wanted}" yet, so the gate makes no comparison.`);
  return { gate: { spec: { ...withoutBaseline, maxRegressed: undefined }, baseline: null } };
}

/** Who deleted the scorecard that would be the baseline in place of `found`, if anyone did. */
async function deletionSince(
  { db }: Engine,
  workspaceId: string,
  wanted: string,
  found: ScorecardRow | undefined,
) {
  if (found && found.name !== wanted) return undefined;
  const deletion = await findBaselineDeletion(db, workspaceId, wanted);
  if (!deletion || (found && found.createdAt > deletion.createdAt)) return undefined;
  return `The baseline "${wanted}" was deleted by ${deletion.actor} on ${deletion.at.toISOString().slice(0, 10)}`;
}

function stoppedBaseline(): InvalidSpec {
  return InvalidSpec.at(
    "gate.baseline",
    "The baseline stopped early, so it has only some of the cases. Retry carries it on to the end.",
  );
}

/** By its id or the start of it, else the latest of that name that ran to its end and passed its gate. */
async function findBaseline(
  engine: Engine,
  workspaceId: string,
  idOrName: string,
): Promise<ScorecardRow | undefined> {
  const [named] = await pageScorecards(engine.db, workspaceId, { name: idOrName }, { limit: 1 });
  const byId =
    (await findScorecard(engine.db, workspaceId, idOrName)) ??
    (named ? null : await scorecardStartingWith(engine.db, workspaceId, idOrName));
  if (byId && hasStoppedEarly(byId)) throw stoppedBaseline();
  if (byId?.status === "COMPLETED") return byId;
  if (byId)
    throw InvalidSpec.at(
      "gate.baseline",
      `The baseline is ${byId.status.toLowerCase()}. Name one that completed.`,
    );
  return baselineNamed(engine, workspaceId, idOrName);
}

export async function baselineNamed(engine: Engine, workspaceId: string, name: string) {
  for (let after: ScorecardRow | undefined; ; ) {
    const page = await pageScorecards(
      engine.db,
      workspaceId,
      { name, status: ["COMPLETED"] },
      { limit: 20, after },
    );
    for (const candidate of page)
      if (!hasStoppedEarly(candidate) && (await storedGate(engine, candidate))?.passed !== false)
        return candidate;
    after = page.at(-1);
    if (!after) return undefined;
  }
}

const deciding = new Map<string, Promise<GateResult | null>>();

/**
 * Null without a gate, and until the run has ended. It is worked out once, and then stored. Those
 * who ask meanwhile share the work, so never call it in a transaction, which that work may wait for.
 */
export function gateOf(engine: Engine, scorecard: ScorecardRow): Promise<GateResult | null> {
  const { id, gate, gateResult } = scorecard;
  if (!gate || !hasEnded(scorecard) || gateResult) return storedGate(engine, scorecard);
  const result =
    deciding.get(id) ?? storedGate(engine, scorecard).finally(() => deciding.delete(id));
  deciding.set(id, result);
  return result;
}

async function storedGate(engine: Engine, scorecard: ScorecardRow): Promise<GateResult | null> {
  if (!scorecard.gate || !hasEnded(scorecard)) return null;
  if (!scorecard.gateResult) {
    scorecard.gateResult = await decide(engine, scorecard, scorecard.gate);
    await saveGateResult(engine.db, scorecard, scorecard.gateResult);
  }
  return scorecard.gateResult;
}

/**
 * Starts to decide the gate as soon as the run ends, before its baseline can expire. Nothing waits
 * for it, and if it is cut short, the first to ask for the gate decides it.
 */
export function concludeGate(
  engine: Engine,
  { workspaceId, id, gate }: ScorecardKey & Pick<ScorecardRow, "gate">,
): void {
  if (!gate) return;
  findScorecard(engine.db, workspaceId, id)
    .then((ended) => ended && gateOf(engine, ended))
    .catch((err) => engine.config.log.warn({ err, scorecard: id }, "A gate is left undecided"));
}

async function decide(
  engine: Engine,
  scorecard: ScorecardRow,
  gate: PinnedGate,
): Promise<GateResult> {
  const comparison = await compareWithBaseline(engine, scorecard, gate);
  const { total, settled, plan, tally } = scorecard;
  const evidence = { summary: summaryOf(scorecard), total, required: plan.required, comparison };
  const rule = stopRuleOf(scorecard);
  const checks =
    rule && tally.sequence && hasStoppedEarly(scorecard)
      ? checksAtStop(rule, tally.sequence, { ...evidence, total: settled })
      : evaluateGate(rule?.finalGate ?? gate.spec, evidence).checks;

  const failed = (name: string, message: string) =>
    checks.unshift({ name, passed: false, message });
  if (gate.baseline && !comparison)
    failed("baseline", "The baseline was deleted before it could be compared.");
  if (scorecard.status !== "COMPLETED")
    failed("finished", `The run did not complete: it is ${scorecard.status.toLowerCase()}.`);
  return {
    passed: checks.every(({ passed }) => passed),
    checks,
    ...(comparison && { comparison }),
  };
}

async function compareWithBaseline(
  engine: Engine,
  scorecard: ScorecardRow,
  gate: PinnedGate,
): Promise<GateComparison | undefined> {
  const baseline = await loadBaseline(engine, scorecard, gate);
  if (!baseline) return undefined;
  const candidate = storedSource(engine, scorecard);
  // The scorecard's own warnings stand beside its gate already.
  const { warnings: own = [] } = candidate.header;
  baseline.header.warnings = baseline.header.warnings?.filter((each) => !own.includes(each));
  candidate.header.warnings = [];
  try {
    return await compareForGate(baseline, candidate);
  } catch (error) {
    if (error instanceof EntryNotFound) return undefined;
    throw error;
  }
}

export async function loadBaseline(
  engine: Engine,
  scorecard: ScorecardRow,
  { baseline }: PinnedGate,
): Promise<CaseSource | undefined> {
  if (baseline === null) return undefined;
  if (baseline === "saved") return baselineSource(engine, scorecard);
  const row = await findScorecard(engine.db, scorecard.workspaceId, baseline);
  return row ? storedSource(engine, row) : undefined;
}
