import { InvalidSpec, rescoreSchema, runSchema } from "@scorecast/core";
import { builder } from "../builder.ts";
import { fieldsOf, type InputBuilder, inputFields } from "../spec-types.ts";

export const GraderInput = builder.inputType("GraderInput", {
  fields: (t) => ({
    id: t.string({ required: true }),
    name: t.string(),
    not: t.boolean({ description: "Swaps pass and fail." }),
    eachTurn: t.boolean({ description: "Scores every turn of a conversation." }),
    config: t.field({ type: "JSON" }),
  }),
});

const RecordedScoreInput = builder.inputType("RecordedScoreInput", {
  description: "What the client's own scorer said: a value or a pass, or else an error or a skip.",
  fields: (t) => ({
    metric: t.string({ required: true, description: 'It cannot start with "judge".' }),
    value: t.float(),
    pass: t.boolean({ description: "Without it, the score has no say in the case's verdict." }),
    label: t.string(),
    reason: t.string(),
    error: t.string({ description: "Why the scorer failed." }),
    skip: t.string({ description: "Why the scorer does not apply to this case." }),
  }),
});

export const RecordedOutputInput = builder.inputType("RecordedOutputInput", {
  fields: (t) => ({
    caseId: t.string({ required: true }),
    output: t.string({ description: "May be left out beside a `trace` or `retrieved`." }),
    trial: t.int(),
    trace: t.field({ type: "JSON", description: "Trace events, or chat messages." }),
    snapshot: t.field({ type: "JSON" }),
    context: t.field({ type: "JSON", description: "Text, or passages: each text or {id, text}." }),
    retrieved: t.idList({ description: "The ids of the documents that were found, best first." }),
    noAnswer: t.boolean({ description: "The answer was not recorded, so it is not graded." }),
    turns: t.field({
      type: "JSON",
      description: "Of a conversation that the client played: [{user, output, traceFrom}].",
    }),
    failure: t.field({
      type: "JSON",
      description: "A harness that the client ran failed: {code, reason, blame}.",
    }),
    scores: t.field({ type: [RecordedScoreInput] }),
    durationMs: t.float(),
    costUsd: t.float(),
  }),
});

const AgainstInput = builder.inputType("AgainstInput", {
  description: "The outputs that pairwise judges compare with.",
  isOneOf: true,
  fields: (t) => ({
    scorecard: t.string({ description: "An id, or a name: its latest completed run." }),
    outputs: t.field({ type: [RecordedOutputInput] }),
    outputsUpload: t.string({ description: "The id of an upload that holds recorded outputs." }),
  }),
});

/** A run's settings follow from its schema, but for those that have types of their own here. */
function runFields(t: InputBuilder, schema: typeof runSchema | typeof rescoreSchema) {
  const own = {
    graders: t.field({ type: [GraderInput], description: "In place of every case's own." }),
    addGraders: t.field({ type: [GraderInput], description: "Beside every case's own." }),
    against: t.field({ type: AgainstInput }),
    pins: t.idList({
      description: "The registry versions, by their ids, that bare ids mean here.",
    }),
    gate: t.field({
      type: "JSON",
      description: "As in an eval file; baseline is a scorecard's id or name.",
    }),
  };
  const rest = fieldsOf(schema, "Run").filter(({ key }) => !(key in own));
  return { ...inputFields(t, rest), ...own };
}

export const StartInput = builder.inputType("ScorecardStartInput", {
  fields: (t) => ({
    ...runFields(t, runSchema),
    outputs: t.field({ type: [RecordedOutputInput] }),
  }),
});

export const RescoreInput = builder.inputType("ScorecardRescoreInput", {
  description:
    "The run's graders hold unless others are given. With neither graders nor judges, so do its judges, at their present versions.",
  fields: (t) => ({
    id: t.id({ required: true }),
    bundle: t.field({
      type: "JSON",
      description: "Registered in the same transaction. Bare ids mean its entries.",
    }),
    ...runFields(t, rescoreSchema),
  }),
});

/** To GraphQL, null means "not given". The specs know only the latter. */
export function given<T extends object>(input: T): { [K in keyof T]?: NonNullable<T[K]> } {
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value != null)) as never;
}

/** Null for no budget, and undefined to keep the one there is. */
export function budgetOf(args: { budgetUsd?: number | null; noBudget?: boolean | null }) {
  if (!args.noBudget) return args.budgetUsd ?? undefined;
  if (args.budgetUsd == null) return null;
  throw InvalidSpec.at("budgetUsd", "Give a budget or lift it, not both.");
}

export function runSpecOf(input: {
  graders?: object[] | null | undefined;
  addGraders?: object[] | null | undefined;
  outputs?: object[] | null | undefined;
  user?: object | null | undefined;
  against?: { outputs?: object[] | null | undefined } | null | undefined;
}): unknown {
  return given({
    ...input,
    graders: input.graders?.map(given),
    addGraders: input.addGraders?.map(given),
    outputs: input.outputs?.map(given),
    user: input.user && given(input.user),
    against: input.against && runSpecOf(input.against),
  });
}
