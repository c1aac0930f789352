import { pinScorer, tableContext } from "@scorecast/core";
import { expect, test } from "vitest";
import { GraderDeadline } from "./grader-deadline.ts";

const pinned = (id, config = {}) => pinScorer({ grader: { id, config } }, tableContext({}));
const inputOf = (output) => ({
  case: { id: "1", task: "t", expected: "e" },
  observation: { output, trace: [], snapshot: {} },
  earlier: [],
});
const scoreOf = async (deadline, scorer, output) =>
  (await deadline.run(scorer, inputOf(output))).scores[0];

// Each level is tried twice.
const list = { type: "array", items: { $ref: "#" } };
const longList = { allOf: [list, { minItems: 2 }] };
const recursive = pinned("json-schema", { schema: { oneOf: [list, longList] } });
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test("a grader that would never end is stopped, while this thread and other runs go on", async () => {
  const other = new GraderDeadline("w");
  const stuck = scoreOf(new GraderDeadline("w", undefined, 500), recursive, nested(60));
  expect(await scoreOf(other, recursive, nested(3))).toMatchObject({ pass: true });
  expect(await stuck).toMatchObject({
    metric: "json-schema",
    status: "ERROR",
    code: "TIMEOUT",
    reason: expect.stringContaining("more than 0.5 s"),
  });
  expect(await scoreOf(other, recursive, "[1]")).toMatchObject({ pass: false });
});

test("20,000 objects are checked for duplicates well within the deadline", async () => {
  const unique = pinned("json-schema", { schema: { uniqueItems: true } });
  const items = Array.from({ length: 20_000 }, (_, n) => ({ n, kind: "item" }));
  const score = (value) => scoreOf(new GraderDeadline("w"), unique, JSON.stringify(value));
  expect(await score(items)).toMatchObject({ pass: true });
  expect(await score([...items, { kind: "item", n: 7 }])).toMatchObject({
    pass: false,
    reason: "The output must NOT have duplicate items (items ## 7 and 20000 are identical).",
  });
});

test("a schema that cannot be checked in time is a problem at submit", async () => {
  const twice = (n) => ({ allOf: [0, 1].map(() => ({ $ref: `#/$defs/d${n + 1}` })) });
  const chain = Array.from({ length: 50 }, (_, n) => [`d${n}`, twice(n)]);
  const schema = {
    $ref: "#/$defs/d0",
    $defs: { ...Object.fromEntries(chain), d50: { type: "null" } },
  };
  expect(
    await new GraderDeadline("w", undefined, 500).problemOf(pinned("json-schema", { schema })),
  ).toEqual({
    path: "config",
    message: expect.stringContaining("was stopped"),
  });
});

test("a cancel ends the jobs in hand and in waiting", async () => {
  const cancel = new AbortController();
  const deadline = new GraderDeadline("w", cancel.signal, 600_000);
  const jobs = [1, 2].map(() => scoreOf(deadline, recursive, nested(60)));
  cancel.abort(new Error("cancelled"));
  expect(await Promise.allSettled(jobs)).toMatchObject(
    jobs.map(() => ({ reason: { message: "cancelled" } })),
  );
});

test("everyday graders stay in place on everyday cases", () => {
  const schema = { type: "object", required: ["a"] };
  for (const scorer of [pinned("answer-match"), pinned("json-schema", { schema }), pinned("cost")])
    expect(new GraderDeadline("w").run(scorer, inputOf("{}"))).toBeUndefined();
});
