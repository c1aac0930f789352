import { z } from "zod";
import { parseExactJson } from "../../exact-json.ts";
import { NotMeasured } from "../../scores/score.ts";
import { acceptedAnswers } from "../evidence.ts";
import {
  defineGrader,
  groundTruth,
  type Measurement,
  passFailCheck,
  passIf,
  quoted,
} from "../grader-kind.ts";
import {
  childOf,
  type Difference,
  describeDifference,
  differences,
  type JsonPath,
  keysOf,
  type Leeway,
} from "../json-difference.ts";

const pathSchema = z
  .string()
  .max(100)
  .regex(
    /^(?:[^.[\]\p{Cc}]+|\[(?:\d+|\*)\])(?:\.[^.[\]\p{Cc}]+|\[(?:\d+|\*)\])*$/u,
    'Write a path such as "total", "customer.name" or "items[*].price".',
  );
const stepsOf = (path: string) =>
  path
    .replace(/^\$(?=[.[])/, "")
    .split(/[.[\]]+/)
    .filter(Boolean);

const mostShown = 20;
const listHint =
  "In a table, a list under expected means any of its items: to expect a list, give it as text.";

export const jsonMatch = defineGrader({
  id: "json-match",
  effort: () => "by-size",
  summary: "Compares the output's JSON with the expected JSON, as a whole and by field.",
  config: z.strictObject({
    mode: z.enum(["equal", "subset"]).optional().describe("`subset` allows further keys."),
    ignore: z
      .array(pathSchema)
      .max(100)
      .optional()
      .describe('Paths to leave out, such as ["items[*].id"].'),
    tolerance: z.number().min(0).optional().describe("How far apart two numbers may be."),
    fields: z
      .array(pathSchema)
      .max(100)
      .refine((paths) => new Set(paths).size === paths.length, "Name each field once.")
      .optional()
      .describe('Paths that each get a metric, such as ["total", "customer.name"].'),
  }),
  eachTurn: () => true,
  plan: groundTruth,
  parts: ({ fields = [] }) =>
    fields.map((metric) => ({ ...passFailCheck(), metric, authority: "none" })),
  grade({ mode, ignore = [], tolerance, fields = [] }, input) {
    const answers = acceptedAnswers(undefined, input.case).map(expectedJson);
    const given = jsonIn(input.observation.output);
    if (given === undefined) {
      const failed = passIf(false, "The output is not JSON.");
      return [failed, ...fields.map((metric) => ({ ...failed, metric }))];
    }
    if (Array.isArray(given) && answers.length > 1 && !answers.some(Array.isArray))
      throw new NotMeasured(
        "UNSUPPORTED",
        `The output is a list, and the case has ${answers.length} accepted answers. ${listHint}`,
      );
    const ignored = ignore.map(stepsOf);
    const leeway: Leeway = {
      subset: mode === "subset",
      tolerance,
      ignores: (path) =>
        ignored.some(
          (steps) =>
            steps.length === path.length &&
            steps.every((step, at) => step === "*" || step === String(path[at])),
        ),
    };
    // Of several accepted answers, the closest is the one that the fields are held against.
    const closest = answers
      .map((expected) => ({ expected, found: firstOf(differences(expected, given, leeway)) }))
      .reduce((best, next) => (next.found.length < best.found.length ? next : best));
    return [
      verdictOn(closest.found),
      ...fields.map((metric) => {
        const places = [...placesOf(stepsOf(metric), closest.expected, given, leeway)];
        // Else a misspelt path would pass every case.
        if (places.length === 0)
          return {
            metric,
            code: "NOT_APPLICABLE" as const,
            reason: `The expected answer has no "${metric}".`,
          };
        return { ...verdictOn(firstOf(within(places, leeway))), metric };
      }),
    ];
  },
});

function expectedJson(answer: string) {
  const value = parseExactJson(answer);
  if (value !== undefined) return value;
  const reason = `The expected answer ${quoted(answer)} is not JSON. Correct it, or use answer-match. ${listHint}`;
  throw new NotMeasured("UNSUPPORTED", reason);
}

/** The whole output, or its only code block. */
function jsonIn(output: string) {
  const parts = output.split(/^[ \t]*```(?:json)?[ \t]*\r?$/im);
  const whole = parseExactJson(output.trim());
  return whole === undefined && parts.length === 3 ? parseExactJson(parts[1] ?? "") : whole;
}

/** What each side holds at a path, wherever there is something to compare. */
function* placesOf(
  [step, ...rest]: string[],
  expected: unknown,
  given: unknown,
  leeway: Leeway,
  path: JsonPath = [],
): Generator<Difference> {
  const isIndex = Array.isArray(expected ?? given) && /^\d+$/.test(step ?? "");
  const keys =
    step === "*" ? keysOf(expected, given, leeway.subset) : step && [isIndex ? Number(step) : step];
  if (!keys) {
    const surplusCounts = !leeway.subset || typeof path.at(-1) === "number";
    if (expected !== undefined || (given !== undefined && surplusCounts))
      yield { path, expected, given };
    return;
  }
  for (const key of keys)
    yield* placesOf(rest, childOf(expected, key), childOf(given, key), leeway, [...path, key]);
}

/** A field that is asked for by name is compared, even if the whole ignores it. */
function* within(places: Difference[], leeway: Leeway): Generator<Difference> {
  for (const { path, expected, given } of places) {
    const ignores = (at: JsonPath) => at.length > path.length && !!leeway.ignores?.(at);
    yield* differences(expected, given, { ...leeway, ignores }, path);
  }
}

function firstOf(all: Iterable<Difference>): Difference[] {
  const found: Difference[] = [];
  for (const difference of all) if (found.push(difference) > mostShown) break;
  return found;
}

function verdictOn(found: Difference[]): Measurement {
  const lines = found.slice(0, mostShown).map(describeDifference);
  if (found.length > mostShown) lines.push("There are more differences.");
  return passIf(found.length === 0, lines.join("\n") || undefined);
}
