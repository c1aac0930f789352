import { chatOf, retrievedIds } from "@scorecast/core";
import {
  type CaseResult,
  getResults,
  type ResultParts,
  resultDetails,
  resultParts,
} from "@scorecast/engine";
import { builder, type Context } from "../builder.ts";
import { connectionOf } from "../connection.ts";
import { batchedOnce, entity } from "../entity.ts";
import { type CaseScore, CaseScoreRef } from "./case-score.ts";
import { TurnRef } from "./conversation.ts";
import { ScoreStatusEnum } from "./summary.ts";

/** Returns a maker of resolvers, which share one read of that part for a whole page of results. */
function from<Part extends keyof ResultParts>(part: Part) {
  const load = batchedOnce((results: readonly CaseResult[], { engine, budget }) =>
    resultParts(engine, part, results, budget),
  );
  return <T>(pick: (value: ResultParts[Part]) => T) =>
    async (result: CaseResult, _args: object, context: Context): Promise<T> =>
      pick(await load(result, context));
}

const fromCase = from("case");
const fromOutput = from("output");
const fromEvidence = from("evidence");
const fromHarness = from("harness");
const fromPreview = from("preview");
const fromContext = from("context");
const loadDetails = batchedOnce((results: readonly CaseResult[], { engine, budget }) =>
  resultDetails(engine, results, budget),
);

function scoresOf(result: CaseResult): CaseScore[] {
  return result.scores.map((score, index) => ({
    score,
    loadDetail:
      result.scores[index - 1]?.step === score.step
        ? undefined
        : async (context) => (await loadDetails(result, context)).get(score.step),
  }));
}

export const CaseVerdictEnum = builder.enumType("CaseVerdict", {
  values: ["PASS", "FAIL", "UNDECIDED"] as const,
});

const nullable = { nullable: true } as const;
const json = { type: "JSON", nullable: true } as const;
const preview = { description: "Its first 240 characters, for lists." };

export const CaseResultRef = builder.objectRef<CaseResult>("CaseResult").implement({
  description: "One trial of one case.",
  fields: (t) => ({
    id: t.exposeID("id"),
    scorecardId: t.id({ resolve: ({ scorecard }) => scorecard.id }),
    ordinal: t.exposeInt("ordinal", { description: "Its place in dataset order, from 0." }),
    caseId: t.exposeString("caseId"),
    trial: t.exposeInt("trial"),
    settled: t.boolean({
      description: "True once it has all its scores.",
      resolve: ({ verdict }) => verdict !== null,
    }),
    verdict: t.expose("verdict", {
      type: CaseVerdictEnum,
      ...nullable,
      description: "Null until it settles.",
    }),
    scores: t.field({ type: [CaseScoreRef], resolve: scoresOf }),
    task: t.string({ resolve: fromCase(({ task }) => task) }),
    expected: t.string({ ...nullable, resolve: fromCase(({ expected }) => expected) }),
    metadata: t.field({ ...json, resolve: fromCase(({ metadata }) => metadata) }),
    output: t.string({
      ...nullable,
      description: "Null when none was recorded.",
      resolve: fromOutput((output) => output),
    }),
    againstOutput: t.string({
      ...nullable,
      description: "What pairwise judges compare the output with. Null when there is none.",
      resolve: from("against")((output) => output),
    }),
    taskPreview: t.string({ ...preview, resolve: fromPreview(({ task }) => task) }),
    expectedPreview: t.string({
      ...nullable,
      ...preview,
      resolve: fromPreview(({ expected }) => expected),
    }),
    outputPreview: t.string({
      ...nullable,
      ...preview,
      resolve: fromPreview(({ output }) => output),
    }),
    tags: t.stringList({ resolve: fromPreview(({ tags }) => tags ?? []) }),
    context: t.field({
      ...json,
      description: "The observation's, else the case's.",
      resolve: fromContext((context) => context),
    }),
    retrieved: t.idList({
      ...nullable,
      description: "The ids of the documents that were found, best first. Null when not known.",
      resolve: fromEvidence((evidence) => evidence && retrievedIds(evidence)),
    }),
    caseField: t.field({
      ...json,
      description: "Any field of the case, such as `relevant`. Null when it has none of that name.",
      args: { name: t.arg.string({ required: true }) },
      resolve: (result, args, context) =>
        fromCase((spec) => Object.entries(spec).find(([name]) => name === args.name)?.[1])(
          result,
          args,
          context,
        ),
    }),
    trace: t.field({
      ...json,
      description: "Trace events.",
      resolve: fromEvidence((evidence) => evidence?.trace),
    }),
    turns: t.field({
      type: [TurnRef],
      description: "Its conversation so far. Empty for any other case.",
      async resolve(result, args, context) {
        const [item, evidence] = await Promise.all([
          fromCase((item) => item)(result, args, context),
          fromEvidence((evidence) => evidence)(result, args, context),
        ]);
        return chatOf(item, { output: "", trace: [], snapshot: {}, ...evidence });
      },
    }),
    snapshot: t.field({
      ...json,
      description: "dom, url, screenshot (a data: URL) and files.",
      resolve: fromEvidence((evidence) => evidence?.snapshot),
    }),
    durationMs: t.float({
      ...nullable,
      description: "The harness's.",
      resolve: fromHarness(({ durationMs }) => durationMs),
    }),
    reused: t.boolean({
      description:
        "The output came from the cache. It has no time, and an earlier run paid its cost.",
      resolve: fromHarness(({ reused }) => reused),
    }),
    costUsd: t.float({
      ...nullable,
      description: "The harness's.",
      resolve: fromHarness(({ costUsd }) => costUsd),
    }),
  }),
});

entity(CaseResultRef, {
  role: "viewer",
  load: (ids, { engine, actor }) => getResults(engine, actor, ids),
  idOf: ({ id }) => id,
});

export const CaseResultConnection = connectionOf(CaseResultRef);

export const ResultFilterInput = builder.inputType("CaseResultFilter", {
  description: "metric, status, code, pass, label, atLeast and below must all hold for one score.",
  fields: (t) => ({
    verdict: t.field({ type: CaseVerdictEnum }),
    metric: t.string(),
    status: t.field({ type: ScoreStatusEnum }),
    code: t.string(),
    pass: t.boolean(),
    label: t.string(),
    atLeast: t.float(),
    below: t.float(),
    tag: t.string(),
    metadataField: t.string(),
    metadataValue: t.string(),
    text: t.string({ description: "In the id, task, expected answer or output." }),
  }),
});

const SortKeyEnum = builder.enumType("CaseResultSortKey", {
  values: ["DATASET", "VERDICT", "METRIC"] as const,
});

export const ResultSortInput = builder.inputType("CaseResultSort", {
  description: "Results with no value to sort by come last.",
  fields: (t) => ({
    by: t.field({ type: SortKeyEnum, required: true }),
    metric: t.string(),
    descending: t.boolean(),
  }),
});
