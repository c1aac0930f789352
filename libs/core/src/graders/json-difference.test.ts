import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { grade, jsonLines } from "./fixtures/grade.js";

describe("json-match", () => {
  const order = {
    id: 7,
    total: 10.1,
    items: [
      { sku: "a", n: 1 },
      { sku: "b", n: 2 },
    ],
  };
  const run = (config, output, expected = JSON.stringify(order)) =>
    grade({ id: "json-match", config }, { output }, { expected });

  test.each([
    [{}, `Here:\n\`\`\`json\n${JSON.stringify(order)}\n\`\`\``, undefined],
    [{}, "It is 7", "The output is not JSON."],
    [{}, { ...order, id: "7" }, 'id: expected 7, and got "7".'],
    [{}, { ...order, note: null }, "note: expected nothing, and got null."],
    [{ mode: "subset" }, { ...order, note: null }, undefined],
    [
      { mode: "subset" },
      { ...order, items: [order.items[0]] },
      'items[1]: expected {"sku":"b","n":2}, and got nothing.',
    ],
    [{ tolerance: 0.1 }, { ...order, total: 10.2 }, undefined],
    [{ tolerance: 0.1 }, { ...order, total: 10.21 }, "total: expected 10.1, and got 10.21."],
    [
      { ignore: ["id", "items[*].n"] },
      { total: 10.1, items: [{ sku: "a" }, { sku: "b" }] },
      undefined,
    ],
  ])("%j on %j", async (config, output, reason) => {
    expect(await run(config, output)).toMatchObject([{ pass: !reason, reason }]);
  });

  test("each named field has a metric, also when the output or the reference is unusable", async () => {
    const fields = ["total", "items[*].sku", "items[1].n"];
    const passes = async (...given) =>
      (await run({ fields }, ...given)).map((s) => s.pass ?? s.code);
    const output = {
      ...order,
      items: [
        { sku: "a", n: 9 },
        { sku: "c", n: 2 },
      ],
    };
    expect(await passes(output)).toEqual([false, true, false, true]);
    expect((await run({ fields }, output))[2]).toMatchObject({
      metric: "json-match:items[*].sku",
      reason: 'items[1].sku: expected "b", and got "c".',
    });
    expect(await passes("no")).toEqual(Array(4).fill(false));
    expect(await passes(order, "seven")).toEqual(Array(4).fill("UNSUPPORTED"));
  });

  test("a field that neither side has is not measured", async () => {
    const [, misspelt] = await run({ fields: ["totl"] }, order);
    expect(misspelt).toMatchObject({ metric: "json-match:totl", code: "NOT_APPLICABLE" });
  });
});

describe("tool-calls", () => {
  const refund = (order) => ({ name: "refund", arguments: { order } });
  const trace = [{ name: "find" }, refund(99), refund(5)].map((call) => ({
    type: "tool_call",
    ...call,
  }));

  test.each([
    ["subset", [refund(5), "find"], undefined],
    ["subset", ["refund", refund(99)], undefined],
    [
      "subset",
      [refund(17), refund(5)],
      "Call 2, refund, has other arguments. order: expected 17, and got 99.",
    ],
    ["subset", ["mail"], "A call of mail is missing."],
    ["any-order", [refund(5), { name: "find", arguments: {} }, refund(99)], undefined],
    ["any-order", [refund(5), refund(99)], "Call 1, find, was not expected."],
    ["in-order", [refund(99), "find"], "find was not called after call 2."],
    ["exact", ["refund", "find", "refund"], "Call 1 is find, where refund was expected."],
    [
      "exact",
      ["find", refund(5), refund(99)],
      "Call 2, refund, has other arguments. order: expected 5, and got 99.",
    ],
    ["subset", [], "Call 1, find, was not expected."],
  ])("%s %j", async (mode, expectedTools, first) => {
    const [score] = await grade(
      { id: "tool-calls", config: { mode } },
      { trace },
      { expectedTools },
    );
    expect([score.pass, score.reason?.split("\n")[0]]).toEqual([!first, first]);
  });

  test.skipIf(lacksReferenceData())("gives the flags of all 307 recorded BFCL calls", async () => {
    const rows = jsonLines(referenceData("bfcl", "calls.jsonl"));
    expect(rows).toHaveLength(307);
    for (const { id, trace, expectedTools, equal } of rows) {
      const spec = { id: "tool-calls", config: { mode: "any-order" } };
      expect((await grade(spec, { trace }, { expectedTools }))[0].pass, id).toBe(equal);
    }
  });
});

test.each([
  [{ arguments: '{"order": 17}' }, { pass: true }],
  [{ args: { order: 17 } }, { pass: true }],
  [{ arguments: {} }, { pass: false }],
  [{}, { code: "UNSUPPORTED" }],
  [{ name: "other" }, { pass: false }],
])("a refund of order 17 that is traced with %j", async (call, score) => {
  const trace = [{ type: "tool_call", name: "refund", ...call }];
  const expectedTools = [{ name: "refund", arguments: { order: 17 } }];
  expect(await grade({ id: "tool-calls" }, { trace }, { expectedTools })).toMatchObject([score]);
});

test("a path may start at a list, as JSONPath writes it", async () => {
  const spec = { id: "json-match", config: { ignore: ["$[*].id"] } };
  const scores = await grade(spec, { output: '[{"id": 1}]' }, { expected: '[{"id": 2}]' });
  expect(scores).toMatchObject([{ pass: true }]);
});
