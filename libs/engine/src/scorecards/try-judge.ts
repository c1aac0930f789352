import {
  type Case,
  caseSpecSchema,
  checkDefinitionSize,
  draftJudge,
  EntryNotFound,
  entryFindings,
  InvalidSpec,
  isRecord,
  type JsonObject,
  NotMeasured,
  notMeasured,
  type Observation,
  openScorer,
  type PinnedScorer,
  type PinTable,
  parseRecordedOutput,
  parseSpec,
  pinKey,
  RunMustPause,
  registryKinds,
  type Score,
  type SpecOf,
  type StepResult,
  scoreCase,
  scorerMetrics,
  taskOf,
  turnsFor,
  withMembers,
} from "@scorecast/core";
import { findCase, readRange } from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { lessReasoning, machineOf, RunTools } from "../steps/run-tools.ts";
import { caseJson } from "../uploads/check-case.ts";
import { Pinner } from "./pinner.ts";
import { requireScorecard } from "./queries.ts";
import { getResult } from "./results.ts";
import { ScorerPinner } from "./scorer-pinner.ts";
import { within } from "./submit.ts";

export interface JudgeTryRequest {
  judge?: string;
  draft?: unknown;
  rubricDraft?: unknown;
  scorecardId?: string;
  dataset?: string;
  caseId?: string;
  trial?: number;
  case?: unknown;
  output?: string;
  against?: string;
}

const tryTimeoutMs = 120_000;

/** The exact prompt for one case. No call is made. */
export async function previewJudge(engine: Engine, actor: Actor, request: JudgeTryRequest) {
  requireRole(actor, "viewer");
  const { judge, scored } = await assemble(engine, actor, request);
  if (judge.unavailable?.code === "RUBRIC_NOT_FOUND")
    throw new EntryNotFound(judge.unavailable.reason, "rubric");
  const { kind, scorer } = openScorer(judge);
  // A judge of each turn has a prompt for each, and the last holds the most.
  const prompt = kind.preview?.(scorer, turnsFor(judge, scored)?.at(-1) ?? scored);
  if (!prompt) throw InvalidSpec.at("judge", `A ${kind.id} sends no prompt of its own.`);
  return prompt;
}

/** Judges one case, with a judge that need not be saved. Nothing is stored or cached. */
export async function tryJudge(
  engine: Engine,
  actor: Actor,
  request: JudgeTryRequest,
): Promise<StepResult> {
  requireRole(actor, "member");
  const { judge, scored } = await assemble(engine, actor, request);
  const here = engine.config.mode === "shared" ? [null] : [null, "default"];
  if (withMembers(judge).some(({ runtime }) => !here.includes(runtime))) {
    throw InvalidSpec.at(
      "judge",
      "A harness judge runs on a worker. Register it, and start a run with a limit of 1.",
    );
  }

  const signal = AbortSignal.timeout(tryTimeoutMs);
  const machine = machineOf(engine);
  const plan = { steps: [], casePins: null };
  const tools = new RunTools(engine, actor.workspaceId, plan, { machine, signal });
  const workbench = machine.workbench({
    case: scored.case,
    restore: scored.observation.snapshot,
    signal,
  });
  // Somebody is waiting for the answer, so an outage is reported and not sat out.
  const waiting = (_reason: string, failure?: string) => {
    if (failure) throw new RunMustPause(failure);
  };
  const control = { signal, admit() {}, spend() {}, waiting };
  try {
    const earlier: Score[] = [];
    const input = { ...scored, workbench, earlier };
    const run = (scorer: PinnedScorer) =>
      scoreCase(scorer, input, async (part) => (await tools.prepare(scorer)).run(part, control));
    for (const member of judge.members) earlier.push(...(await run(member)).scores);
    const { scores, detail } = await run(judge);
    return { scores: [...scores, ...earlier], detail };
  } catch (error) {
    if (!(error instanceof RunMustPause || signal.aborted)) throw error;
    const cause =
      error instanceof RunMustPause
        ? new NotMeasured("PROVIDER_ERROR", error.message)
        : new NotMeasured("TIMEOUT", `The judge gave no verdict within ${tryTimeoutMs / 1000} s.`);
    return notMeasured(scorerMetrics(judge), cause);
  } finally {
    await workbench.dispose();
  }
}

async function assemble(engine: Engine, actor: Actor, request: JudgeTryRequest) {
  const pinner = new Pinner(engine, actor.workspaceId);
  const judge = await judgeToTry(pinner, request);
  const { item, stored, against, keepReasoning } = await caseToTry(pinner, actor, request);
  const observation =
    request.output === undefined && stored
      ? stored
      : parseRecordedOutput({ caseId: item.id, output: request.output ?? "" }).observation;
  if (request.against !== undefined)
    parseRecordedOutput({ caseId: item.id, output: request.against }, ["against"]);
  const scored = { case: item, observation, against: request.against ?? against };
  return { judge, scored: keepReasoning ? scored : lessReasoning(scored) };
}

/** An editor's draft may not have an id yet. */
function named(draft: unknown): unknown {
  return isRecord(draft) ? { ...draft, id: draft.id || "draft" } : draft;
}

function checked<K extends "rubric" | "judge">(kind: K, draft: unknown): SpecOf<K> {
  checkDefinitionSize(draft);
  const spec = parseSpec(registryKinds[kind].schema, named(draft)) as SpecOf<K>;
  const { issues } = entryFindings(kind, spec);
  if (issues.length > 0) throw new InvalidSpec(issues);
  return spec;
}

async function judgeToTry(
  pinner: Pinner,
  { judge: ref, draft, rubricDraft }: JudgeTryRequest,
): Promise<PinnedScorer> {
  const rubric =
    rubricDraft === undefined
      ? undefined
      : await within("rubricDraft", async () => checked("rubric", rubricDraft));
  const registered = ref === undefined ? undefined : await pinner.require("judge", ref, "judge");
  const spec =
    draft === undefined
      ? registered && { ...registered.content, id: registered.name }
      : await within("draft", async () => checked("judge", draft));
  if (!spec && !rubric)
    throw InvalidSpec.at("judge", "Name a judge, or give a draft of a judge or of a rubric.");

  const settled: PinTable = {};
  const config: JsonObject = rubric ? { rubric: { id: rubric.id } } : {};
  if (rubric) {
    const pin = { versionId: null, name: rubric.id, version: null, content: rubric };
    settled[pinKey({ kind: "rubric", ref: rubric.id })] = { ...pin, kind: "rubric" };
  }
  return new ScorerPinner(pinner, undefined, settled).pin(
    spec ? draftJudge(spec.id, { ...spec, ...config }) : { grader: { id: "judge", config } },
  );
}

async function caseToTry(
  pinner: Pinner,
  actor: Actor,
  request: JudgeTryRequest,
): Promise<{
  item: Case;
  stored?: Observation | undefined;
  against?: string | undefined;
  keepReasoning?: boolean | undefined;
}> {
  const { engine } = pinner;
  const { scorecardId, dataset, caseId } = request;
  const noSuchCase = () => new EntryNotFound(`There is no case "${caseId}" there.`, "caseId");

  if (request.case !== undefined) {
    const spec = parseSpec(caseSpecSchema, request.case, ["case"]);
    const item = { ...spec, id: spec.id ?? "1", task: taskOf(spec) ?? "" };
    caseJson(item, "case");
    return { item };
  }
  if (scorecardId !== undefined && caseId !== undefined) {
    const scorecard = await requireScorecard(engine, actor, scorecardId);
    const result = await getResult(engine, scorecard, caseId, request.trial);
    const [trial] = result ? await readRange(engine.db, scorecard, [result.ordinal]) : [];
    if (!trial) throw noSuchCase();
    const { keepReasoning } = scorecard.plan;
    return { item: trial.case, stored: trial.observation, against: trial.against, keepReasoning };
  }
  if (dataset !== undefined && caseId !== undefined) {
    const item = await findCase(
      engine.db,
      await pinner.require("dataset", dataset, "dataset"),
      caseId,
    );
    if (!item) throw noSuchCase();
    return { item };
  }
  throw InvalidSpec.at("case", 'Give a "case", or a "caseId" with a "scorecardId" or a "dataset".');
}
