import { expect, test } from "vitest";
import { match } from "./fixtures/grade.js";

const table = (mode, rows) =>
  test.each(rows)(`${mode}: %j against %j is a %s`, async (expected, output, result) => {
    expect(await match(mode, expected, output)).toBe(result);
  });

table("last-number", [
  ["5", "The answer is not 5.", "skip"],
  ["5", "It is either 4 or 5.", "skip"],
  ["5", "between 3 and 5", "skip"],
  ["7", "It is either 4 or 5.", "fail"],
  ["5", "x ≥ 5", "skip"],
  ["x >= 5", "x <= 5", "skip"],
  ["95", "Answer: 18\nConfidence: 95%", "skip"],
  ["18", '{"answer": 18, "confidence": 0.9}', "skip"],
  ["18", "The answer is 18 (9 * 2).", "skip"],
  ["18", "The answer is 9 * 2 = 18.", "pass"],
  ["20", "The answer is 18. No, the answer is 20.", "pass"],
  ["1", "It is 18 [1].", "skip"],
  ["2", "18 mol of H2O", "skip"],
  ["2", "0.67, to 2 decimal places", "skip"],
  ["100", "It costs Rs100", "pass"],
  ["2000000", "$2M", "pass"],
  ["2", "$2M", "skip"],
  ["300", "300 K", "pass"],
  ["50000", "5万", "pass"],
  ["36", "3 dozen", "pass"],
  ["500", "5 hundred thousand", "fail"],
  ["0.5", "50%", "skip"],
  ["50%", "$50", "fail"],
  ["-5", "-**5**", "pass"],
  ["-5", "x = - 5", "pass"],
  ["5", "\\boxed{- 5}", "fail"],
  ["5", "Answer:\n- 5", "pass"],
  ["0.5", "-(1/2)", "fail"],
  ["2.5", "2 and 1/2", "pass"],
  ["1000000", "1_000_000", "pass"],
  ["3", "0.\\overline{3}", "skip"],
  ["3", "the square root of 3", "skip"],
  ["5", "\\boxed{5!}", "skip"],
  ["2 hours 30 minutes", "3 hours 30 minutes", "skip"],
  ["2 hours 30 minutes", "It takes 2 hours and 30 minutes.", "pass"],
  ["March 5, 2024", "June 7, 2024", "skip"],
  ["The 3 boys have 18 apples", "18", "pass"],
  ["3", "Step 1: add. The answer is three.", "pass"],
  ["3", "\\boxed{2} or \\boxed{3}", "skip"],
  ["3", "\\boxed{2}. No, wait: \\boxed{3}", "pass"],
  ["18", "I am to use \\boxed{}. It is 18", "pass"],
]);

table("choice", [
  ["B", "The correct choice is (B). (A) is in Spain.", "pass"],
  ["B", "B\n\nExplanation: A is in Spain, and C in Italy.", "pass"],
  ["B", '{"reason": "A and C are in Spain", "answer": "B"}', "pass"],
  ["B", "A is in Spain. <answer>B</answer>", "pass"],
  ["B", "A不对，答案：B", "pass"],
  ["B", "b) Paris", "pass"],
  ["B", "A is in Spain. $\\boxed{\\text{(B) Paris}}$", "pass"],
  ["B", "The answer is B. Many would answer C, but that ignores friction.", "pass"],
  ["B", "The answer is A... wait, no. It's B.", "pass"],
  ["C", "Answer: A dog would bark. So C.", "pass"],
  ["A", "Answer: A as it is the largest", "pass"],
  ["A, C", "Answer: AC", "pass"],
  ["A, C", "Answer: A) Paris and C) Rome", "pass"],
  ["A, C", "Answers:\n- A\n- C", "pass"],
  ["A", "Answer: A; C", "fail"],
  ["A", "A\nC", "skip"],
  ["A", "The answer is A (Paris) or C (Rome)", "fail"],
  ["C", "We can eliminate C.", "fail"],
  ["C", "It boils at 100 °C", "fail"],
  ["C", "The answer is C++", "fail"],
  ["B", "B fits, as A is too small", "skip"],
  ["D", "B fits, as A is too small", "fail"],
]);

table("normalized", [
  ["5", "–5", "fail"],
  ["$5", "-$5", "fail"],
  ["23", "2³", "fail"],
  ["x-y", "x/y", "fail"],
  ["x-y", "x - y", "pass"],
  ["x", "-x", "fail"],
  ["x ∈ S", "x ∉ S", "fail"],
  ["p && q", "p || q", "fail"],
  ["e-mail", "E mail", "pass"],
  ["1914-1918", "1914–1918", "pass"],
]);

table("math", [
  ["3", "\\boxed{2} or \\boxed{3}", "fail"],
  ["2, 3", "$\\boxed{3}$ and $\\boxed{2}$", "pass"],
  ["0.5", "\\boxed{\\frac{1}{2}} or \\boxed{0.5}", "pass"],
  ["2", "The answer is 18 dollars, since 9 times 2.", "skip"],
  ["18", "She has 18 eggs.\n\nHope this helps!", "pass"],
]);
