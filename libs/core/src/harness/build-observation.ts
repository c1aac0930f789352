import { z } from "zod";
import { jsonAsText, parseExactJson } from "../exact-json.ts";
import { isRecord, nestsDeeperThan } from "../json.ts";
import { limits } from "../limits.ts";
import { parseSpec } from "../parsing/parse-spec.ts";
import { recordedScoresSchema } from "../parsing/recorded-scores.ts";
import { formatPath, InvalidSpec } from "../problems.ts";
import { skipCodes } from "../scores/score.ts";
import { caseIdSchema } from "../specs/case.ts";
import { isOtlp, otlpSpans, traceToObservation } from "../traces/index.ts";
import { passagesSchema, retrievedSchema } from "../traces/passages.ts";
import { finalAnswer } from "../traces/render-trace.ts";
import { type Observation, type RecordedOutput, snapshotSchema } from "./observation.ts";
import { readTrace, withoutNulls } from "./read-trace.ts";

const observationFields = {
  output: z.unknown().optional(),
  context: passagesSchema.optional(),
  retrieved: retrievedSchema.optional(),
  trace: z.unknown().optional(),
  snapshot: z.unknown().optional(),
  durationMs: z.number().min(0).optional(),
  costUsd: z.number().min(0).optional(),
};
const deliveredSchema = z.object(observationFields);
const playedTurnSchema = deliveredSchema.omit({ trace: true, snapshot: true }).extend({
  user: z.string(),
  output: z.string(),
  traceFrom: z.int().min(0),
  traceIsEmpty: z.boolean().optional(),
  noAnswer: z.boolean().optional(),
});
const recordedSchema = z.strictObject({
  caseId: z.union([caseIdSchema, z.int().transform(String)]),
  trial: z
    .int()
    .min(0)
    .max(limits.trials - 1)
    .optional(),
  ...observationFields,
  scores: recordedScoresSchema.optional(),
  // The rest of an observation, from a client that ran the harness itself.
  traceIsEmpty: z.boolean().optional(),
  noAnswer: z.boolean().optional(),
  turns: z.array(playedTurnSchema).max(limits.turns).optional(),
  failure: z
    .strictObject({
      code: z.enum([...skipCodes, "HARNESS_FAILED", "TIMEOUT", "PROVIDER_ERROR", "INTERNAL"]),
      reason: z.string().max(100_000),
      blame: z.enum(["harness", "outside"]),
    })
    .optional(),
});

/**
 * The one way from what a harness delivered, or a user recorded, to an observation. With no
 * `output`, it is the trace's last assistant message, else `response`. Throws `InvalidSpec`.
 */
export function buildObservation(
  value: unknown,
  at: readonly PropertyKey[] = [],
  response?: string,
): Observation {
  return observationOf(parseSpec(deliveredSchema, shallow(value, at), at), at, response);
}

export function parseRecordedOutput(value: unknown, at: PropertyKey[] = []): RecordedOutput {
  const recorded = parseSpec(recordedSchema, shallow(value, at), at);
  const { caseId, trial = 0, failure, traceIsEmpty } = recorded;
  const observation = observationOf(recorded, at, failure && "");
  if (failure) observation.failure = failure;
  if (recorded.scores?.length)
    requireObservationFits(Object.assign(observation, { scores: recorded.scores }), at);
  if (recorded.turns)
    requireObservationFits(Object.assign(observation, { turns: recorded.turns }), at);
  if (recorded.noAnswer) observation.noAnswer = true;
  if (traceIsEmpty === false) delete observation.traceIsEmpty;
  return { caseId, trial, observation };
}

function shallow(value: unknown, at: readonly PropertyKey[]): unknown {
  if (nestsDeeperThan(value, limits.jsonDepth))
    throw InvalidSpec.at(formatPath(at), `JSON may be nested ${limits.jsonDepth} deep at most.`);
  return isRecord(value) ? withoutNulls(value) : value;
}

function observationOf(
  given: z.infer<typeof deliveredSchema>,
  at: readonly PropertyKey[],
  response?: string,
): Observation {
  // A table's cell holds these as JSON text, or is empty.
  const part = (key: "trace" | "snapshot") => {
    const value = given[key];
    if (typeof value !== "string") return isRecord(value) ? withoutNulls(value) : value;
    return value.trim() === "" ? undefined : shallow(parseExactJson(value) ?? value, [...at, key]);
  };
  const [events, state] = [part("trace"), part("snapshot")];
  const spans = isOtlp(events) ? otlpSpans(events, formatPath([...at, "trace"])) : undefined;
  const traced = spans?.length ? traceToObservation(spans).observation : undefined;
  const trace =
    traced?.trace ?? (events === undefined || spans ? [] : readTrace(events, [...at, "trace"]));
  const snapshot = state === undefined ? {} : parseSpec(snapshotSchema, state, [...at, "snapshot"]);
  if ((given.output ?? response ?? events ?? given.retrieved) === undefined)
    throw InvalidSpec.at(formatPath([...at, "output"]), "This field is missing. Add it, as text.");

  const {
    output = traced?.noAnswer ? (response ?? "") : finalAnswer({ output: response ?? "", trace }),
  } = given;
  const { retrieved = traced?.retrieved } = given;
  const { context = traced?.context, durationMs = traced?.durationMs } = given;
  const text = jsonAsText(output);
  const observation: Observation = { output: text, trace, snapshot };
  const costUsd = given.costUsd ?? costOf(observation);
  if (events !== undefined && trace.length === 0) observation.traceIsEmpty = true;
  // A harness that says nothing has answered so. Spans and recordings may just not have kept it.
  const unheard = given.output === undefined && !text.trim() && (spans || response === undefined);
  if (unheard && state === undefined) observation.noAnswer = true;
  if (retrieved !== undefined) observation.retrieved = retrieved;
  if (context !== undefined) observation.context = context;
  if (durationMs !== undefined) observation.durationMs = durationMs;
  if (costUsd !== undefined) observation.costUsd = costUsd;
  requireObservationFits(observation, at);
  return observation;
}

/** Known only if every model call in the trace says what it cost. */
function costOf({ trace }: Observation): number | undefined {
  const calls = trace.filter((event) => event.type === "llm_call");
  if (calls.length === 0 || calls.some(({ costUsd }) => costUsd === undefined)) return undefined;
  return calls.reduce((sum, { costUsd = 0 }) => sum + costUsd, 0);
}

export function requireObservationFits(observation: Observation, at: readonly PropertyKey[] = []) {
  const json = JSON.stringify(observation);
  const limit = limits.observationBytes;
  // A UTF-16 unit takes three bytes at most, so most observations need no encoding.
  if (json.length * 3 <= limit || new TextEncoder().encode(json).length <= limit) return;
  throw InvalidSpec.at(
    formatPath(at),
    `An output with its trace and snapshot may take ${limit / 2 ** 20} MiB at most. Leave some of it out.`,
  );
}
