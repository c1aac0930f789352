import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { textWithoutReasoning } from "../traces/without-reasoning.ts";
import { grade, jsonLines, match } from "./fixtures/grade.js";
import { readChoice } from "./read-choice.ts";
import { lastNumber, sameNumber } from "./read-number.ts";

const seeded = { seed: 12, numRuns: 500 };

test.each(jsonLines(new URL("fixtures/answers.jsonl", import.meta.url)))(
  "$id: $right",
  async ({ expected, output, graders, right }) => {
    const text = typeof expected === "string" ? expected : JSON.stringify(expected);
    const result = await match(graders[0].config.mode, text, output);
    expect(right === "never pass" ? ["fail", "skip"] : [right]).toContain(result);
  },
);

test.each([
  ["last-number", "2.5", "It is 2 1/2 cups", "pass"],
  ["last-number", "2500", "$2.5 \\times 10^{3}$", "pass"],
  ["last-number", "48", "48 cm²", "pass"],
  ["last-number", "42", "٤٢", "pass"],
  ["last-number", "42", "\\boxed{42}, found in 3 steps", "pass"],
  ["last-number", "18", "9 * 2 = **18**", "pass"],
  ["last-number", "5000000", "about 5 million", "pass"],
  ["last-number", "10:30", "at 10:30.", "pass"],
  ["last-number", "5 million", "5 billion", "fail"],
  ["last-number", "7", "at 11:30", "fail"],
  ["last-number", "5", "1,5", "skip"],
  ["last-number", "5", "on 2024-03-05", "skip"],
  ["last-number", "3", "2³", "skip"],
  ["last-number", "2", "2\\pi", "skip"],
  ["last-number", "2", "\\frac{\\pi}{2}", "skip"],
  ["last-number", "(3, 4)", "(5, 4)", "skip"],
  ["last-number", "3", "x + 3", "skip"],
  ["normalized", "50", "$50", "pass"],
  ["normalized", "x+1", "**x + 1**", "pass"],
  ["normalized", "well known", "- Well-known", "pass"],
  ["normalized", "Vitamin A", "vitamin", "fail"],
  ["normalized", "A+", "A", "fail"],
  ["normalized", "5", ".5", "fail"],
  ["choice", "A, C", "The answers are C and A.", "pass"],
  ["choice", "B", "The answer is B, not C.", "pass"],
  ["choice", "B", "Answer: B, C is a distractor", "pass"],
  ["choice", "A", "The answer is A, I think", "pass"],
  ["choice", "B", "Answer: A\nNo, wait: \\boxed{B}", "pass"],
  ["choice", "A", "The answer is A or B", "fail"],
  ["choice", "C", "I don't think the answer is C", "fail"],
  ["choice", "C", "C is incorrect.", "fail"],
  ["exact", '{"id": 9007199254740993}', '{"id":9007199254740992}', "fail"],
  ["exact", "[1, 2]", "[2, 1]", "fail"],
])("%s: %j against %j is a %s", async (mode, expected, output, result) => {
  expect(await match(mode, expected, output)).toBe(result);
});

test("a mode that cannot tell names one that can, and counts against coverage", async () => {
  const spec = { id: "answer-match", config: { mode: "last-number" } };
  expect(await grade(spec, { output: "5\\sqrt{3}" }, { expected: "2\\sqrt{3}" })).toMatchObject([
    { status: "SKIPPED", code: "UNSUPPORTED", reason: expect.stringContaining('mode "math"') },
  ]);
});

test("a list in expect takes any, or all", async () => {
  const results = (output) =>
    Promise.all(
      ["any", "all"].map((require) => match("contains", "", output, { expect: ["a", 7], require })),
    );
  expect(await results("a 7")).toEqual(["pass", "pass"]);
  expect(await results("7")).toEqual(["pass", "fail"]);
  expect(await results("b")).toEqual(["fail", "fail"]);
});

describe("any number", () => {
  const same = (a, b) => sameNumber(lastNumber(a, true), lastNumber(b));
  const sentence = fc.constantFrom(
    "#",
    "So it is #.",
    "Of 3 ways, 2 give\n\\boxed{#}",
    "**#** m^2",
  );
  const said = (frame, number) => frame.replace("#", () => number);
  const spelling = fc.constantFrom(
    String,
    (n) => n.toLocaleString("en-US"),
    (n) => n.toLocaleString("en-IN"),
    (n) => n.toLocaleString("fr-FR"),
    (n) => n.toLocaleString("en-US").replaceAll(",", "{,}"),
    (n) => n.toLocaleString("en-u-nu-deva"),
    (n) => `${n}.00`.replace("-", "−"),
    (n) => `${n}0e-1`,
    (n) => `${n * 7n}/7`,
  );

  test("equals itself in every spelling, and not its neighbour", () => {
    const whole = fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n });
    fc.assert(
      fc.property(whole, spelling, spelling, sentence, (n, one, other, frame) => {
        expect(same(one(n), said(frame, other(n)))).toBe(true);
        expect(same(one(n), said(frame, other(n + 1n)))).toBe(false);
      }),
      seeded,
    );
  });

  test("as a fraction matches exactly where the cross products do", () => {
    const [top, bottom] = [fc.integer({ min: -6, max: 6 }), fc.integer({ min: 1, max: 6 })];
    fc.assert(
      fc.property(top, bottom, top, bottom, sentence, (a, b, c, d, frame) => {
        expect(same(`${a}/${b}`, said(frame, `\\dfrac{${c}}{${d}}`))).toBe(a * d === b * c);
      }),
      seeded,
    );
  });

  test("in a formula never passes for itself alone", () => {
    const formula = fc.constantFrom(
      "\\sqrt{#}",
      "2^#",
      "#\\pi",
      "\\frac{x}{#}",
      "9:#",
      "y + #",
      "#i",
    );
    fc.assert(
      fc.property(fc.integer({ min: 10, max: 99 }), formula, sentence, (n, form, frame) => {
        expect(same(`${n}`, said(frame, said(form, n)))).not.toBe(true);
      }),
      seeded,
    );
  });
});

test("any stated choice is read, and no denied or doubled one passes for it", () => {
  const letters = fc.shuffledSubarray([..."ABCDEFGH"], { minLength: 2, maxLength: 2 });
  const states = fc.constantFrom(
    "1",
    "(1)",
    "Answer: **1**",
    "Not 2. The answer is 1.",
    "2 is wrong, so \\boxed{1}",
    "It is 1 rather than 2",
  );
  const hedges = fc.constantFrom(
    "not 1",
    "The answer isn't 1.",
    "1 or 2",
    "Answer: 1, 2",
    "Answer: 1/2",
    "It is neither 1 nor 2",
  );
  fc.assert(
    fc.property(letters, states, hedges, ([one, other], stated, hedged) => {
      const read = (form) => readChoice(form.replace("1", one).replace("2", other)).picked;
      expect(read(stated)).toBe(one);
      expect(read(hedged)).not.toBe(one);
    }),
    seeded,
  );
});

// Quadratic work on this many characters would outlast the test's time limit.
test.each(["1", "1,", "1 ", "\\frac{", "\\boxed{", "not A, ", "<think>", "\n<think></think>", "ก"])(
  "every mode gets through a huge run of %j",
  async (piece) => {
    const output = piece.repeat(300_000 / piece.length);
    for (const mode of ["exact", "normalized", "last-number", "choice", "math"])
      expect(await match(mode, mode === "choice" ? "B" : "7", output)).not.toBe("pass");
  },
);

test.each([
  ["<think>a</think>\n\nLyon", "Lyon"],
  ["a draft\n</think>\nLyon", "Lyon"],
  ["[THINK]a[/THINK]Lyon\n<thinking>b</thinking>", "Lyon"],
  ["<think>cut off at Lyon", ""],
  ["Lyon <think>or Nice?</think>", "Lyon"],
  ["好的。<think>Nice?</think>Lyon", "好的。Lyon"],
  [
    "<|channel|>analysis<|message|>Nice?<|end|><|start|>assistant<|channel|>final<|message|>Lyon<|return|>",
    "Lyon",
  ],
  ["<|channel|>analysis<|message|>cut off at Lyon", ""],
  ["analysisNice? No.assistantfinalLyon", "Lyon"],
  ["◁think▷Nice?◁/think▷Lyon", "Lyon"],
  ["analysisId is 7"],
  ["Write <think>steps</think> first."],
  ["Close it with `</think>`, after a <think> tag."],
  ['{"note": "a</think>b"}'],
  ["Try:\n```\n<thinking>steps</thinking>\n```"],
])("without its reasoning, %j", (output, said = output) => {
  expect(textWithoutReasoning(output)).toBe(said);
});

test.each(["token-f1", "rouge-l"])("%s finds the words of Thai", async (metric) => {
  // "I like to eat rice" against "I like to drink water": two of four words on each side.
  const spec = { id: "text-metric", config: { metric } };
  const [{ value }] = await grade(spec, { output: "ฉันชอบกินข้าว" }, { expected: "ฉันชอบดื่มน้ำ" });
  expect(value).toBe(0.5);
});
