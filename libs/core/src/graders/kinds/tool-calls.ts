import { z } from "zod";
import { type ExpectedTool, expectedToolsSchema } from "../../cases/expected-tools.ts";
import { NotMeasured } from "../../scores/score.ts";
import { toolCallsOf } from "../evidence.ts";
import { defineGrader, notApplicable, passFailCheck, passIf } from "../grader-kind.ts";
import { describeDifference, differences, firstDifference } from "../json-difference.ts";

type Call = Exclude<ExpectedTool, string>;
type Made = { name: string; arguments?: unknown };

export const toolCalls = defineGrader({
  id: "tool-calls",
  effort: () => "by-size",
  summary: "Checks that the trace holds the expected tool calls, and their arguments.",
  config: z
    .strictObject({
      expected: expectedToolsSchema
        .optional()
        .describe("Names, or {name, arguments}. Left out: each case's `expectedTools`."),
      mode: z.enum(["subset", "in-order", "any-order", "exact"]).optional(),
    })
    .refine(({ expected, mode }) => expected?.length !== 0 || allowsNoOthers(mode), {
      path: ["expected"],
      message: 'Name at least one tool. To check that none is called, add mode: "exact".',
    }),
  ignoresAnswer: true,
  plan: passFailCheck,
  grade({ expected: configured, mode = "subset" }, input) {
    const expected = (
      configured ??
      input.case.expectedTools ??
      notApplicable('The case expects no tools. Add "expectedTools", or set config.expected.')
    ).map((tool) => (typeof tool === "string" ? { name: tool } : tool));
    const calls = toolCallsOf(input.observation);
    // A case's empty list says that no tool is to be called, whatever the mode.
    const strictness = expected.length === 0 ? "exact" : mode;
    const problem = mismatch(expected, calls, strictness);
    if (problem === undefined) return passIf(true);
    // Tracers often leave arguments out, which says nothing about what they were.
    const unrecorded = calls.filter((call) => call.arguments === undefined).map(({ name }) => name);
    const byName = expected.map((tool) =>
      unrecorded.includes(tool.name) ? { name: tool.name } : tool,
    );
    if (mismatch(byName, calls, strictness) === undefined)
      throw new NotMeasured(
        "UNSUPPORTED",
        `The trace has a call without its arguments. Record them as "arguments", or expect the name alone. ${problem}`,
      );
    return passIf(
      false,
      `${problem}\nExpected (${mode}): ${listed(expected)}. Called: ${listed(calls)}.`,
    );
  },
});

function allowsNoOthers(mode: string | undefined): boolean {
  return mode === "exact" || mode === "any-order";
}

function listed(calls: Made[]): string {
  const names = calls.slice(0, 30).map(({ name }) => name);
  return (names.join(", ") || "none") + (calls.length > 30 ? ", …" : "");
}

/** A call with no arguments is written as nothing, as "" or as {}. */
const argumentsOf = (call: Made) => call.arguments || {};

const fits = (wanted: Call, call: Made) =>
  wanted.name === call.name &&
  (wanted.arguments === undefined || !firstDifference(wanted.arguments, argumentsOf(call)));

/** The first difference between what was expected and what was called. */
function mismatch(expected: Call[], calls: Made[], mode: string): string | undefined {
  const ordered = mode === "exact" || mode === "in-order";
  // Entries with arguments choose first, so that a bare name cannot take the call that one needs.
  const entries = ordered
    ? expected
    : expected.toSorted((a, b) => Number(!a.arguments) - Number(!b.arguments));
  let free = calls.map((call, at) => ({ ...call, number: at + 1 }));
  const missed: Call[] = [];
  for (const wanted of entries) {
    const at = free.findIndex((call) => fits(wanted, call));
    if (mode === "exact" && at !== 0 && free[0]) return whyNot(wanted, [free[0]], true);
    if (at < 0 && ordered) {
      const early =
        calls.some((call) => fits(wanted, call)) && !free.some(({ name }) => name === wanted.name);
      return early
        ? `${wanted.name} was not called after call ${calls.length - free.length}.`
        : whyNot(wanted, free);
    }
    if (at < 0) missed.push(wanted);
    else free = ordered ? free.slice(at + 1) : free.toSpliced(at, 1);
  }
  const first = expected.find((wanted) => missed.includes(wanted));
  if (first) return whyNot(first, free);
  const [extra] = allowsNoOthers(mode) ? free : [];
  return extra && `Call ${extra.number}, ${extra.name}, was not expected.`;
}

/** Holds an entry against the closest of the calls that are left. */
function whyNot(wanted: Call, free: (Made & { number: number })[], inPlace = false): string {
  const [closest] = free
    .filter(({ name }) => name === wanted.name)
    .map((call) => ({ call, found: [...differences(wanted.arguments, argumentsOf(call))] }))
    .sort((a, b) => a.found.length - b.found.length);
  if (closest?.found[0])
    return `Call ${closest.call.number}, ${wanted.name}, has other arguments. ${describeDifference(closest.found[0])}`;
  const [other] = free;
  return inPlace && other
    ? `Call ${other.number} is ${other.name}, where ${wanted.name} was expected.`
    : `A call of ${wanted.name} is missing.`;
}
