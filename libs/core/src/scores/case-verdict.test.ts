import { expect, test } from "vitest";
import { caseVerdict } from "./case-verdict.ts";
import { unmeasured } from "./score.ts";

const scores = {
  pass: { metric: "m", status: "MEASURED", value: 1, pass: true },
  fail: { metric: "m", status: "MEASURED", value: 0, pass: false },
  number: { metric: "m", status: "MEASURED", value: 3 },
  error: unmeasured("m", { code: "PROVIDER_ERROR", reason: "down" }),
  skip: unmeasured("m", { code: "SECRET_MISSING", reason: "no key" }),
  inapplicable: unmeasured("m", { code: "NOT_APPLICABLE", reason: "no expected answer" }),
};
const weigh = (text) =>
  text
    .split(", ")
    .map((part) => ({ authority: part.split(" ")[0], score: scores[part.split(" ")[1]] }));

test.each([
  ["ground-truth pass", "PASS"],
  ["ground-truth fail, judge pass", "FAIL"],
  ["ground-truth pass, judge fail", "PASS"],
  ["ground-truth pass, judge error", "PASS"],
  ["ground-truth error, judge pass", "UNDECIDED"],
  ["ground-truth error, judge fail", "UNDECIDED"],
  ["ground-truth inapplicable, judge fail", "FAIL"],
  ["ground-truth inapplicable", "UNDECIDED"],
  ["ground-truth pass, check fail", "FAIL"],
  ["ground-truth pass, check error", "UNDECIDED"],
  ["ground-truth error, check fail", "FAIL"],
  ["ground-truth pass, check number", "PASS"],
  ["check pass, judge fail", "FAIL"],
  ["judge pass, none fail", "PASS"],
  ["judge pass, judge skip", "UNDECIDED"],
  ["judge error", "UNDECIDED"],
  ["none pass", "UNDECIDED"],
])("%s is %s", (text, verdict) => {
  expect(caseVerdict(weigh(text))).toBe(verdict);
});

test.each([
  ["judge:safety", { "judge:safety": "fail" }, "FAIL"],
  ["judge:safety", { "judge:safety": "pass" }, "PASS"],
  ["judge:safety", { "judge:safety": "error" }, "UNDECIDED"],
  ["judge:safety", { "judge:safety": "inapplicable" }, "UNDECIDED"],
  ["judge:safety", { "judge:other": "fail" }, "PASS"],
  ["judge:q:tone", { "judge:q": "pass", "judge:q:tone": "fail" }, "FAIL"],
  ["judge:q", { "judge:q": "pass", "judge:q:tone": "fail" }, "PASS"],
  ["lint", { "lint:a": "pass", "lint:b": "number" }, "PASS"],
  ["lint", { "lint:a": "pass", "lint:b": "fail" }, "FAIL"],
  ["lint", { lint: "number" }, "UNDECIDED"],
  ["lint:b", { "lint:a": "pass" }, "UNDECIDED"],
])("with %s required, ground truth that passes and %o is %s", (required, others, verdict) => {
  const rest = Object.entries(others).map(([metric, name]) => ({
    authority: "none",
    score: { ...scores[name], metric },
  }));
  expect(caseVerdict([...weigh("ground-truth pass"), ...rest], undefined, [required])).toBe(
    verdict,
  );
});

test("a harness's own failure fails the case, and anyone else's leaves it undecided", () => {
  const failure = { code: "HARNESS_FAILED", reason: "exit 1" };
  expect(caseVerdict([], { ...failure, blame: "harness" })).toBe("FAIL");
  expect(caseVerdict([], { ...failure, blame: "outside" })).toBe("UNDECIDED");
});

test("the code decides between a skip and an error, and neither has a value", () => {
  expect(scores.skip).toEqual({
    metric: "m",
    status: "SKIPPED",
    code: "SECRET_MISSING",
    reason: "no key",
  });
  expect(scores.error.status).toBe("ERROR");
});
