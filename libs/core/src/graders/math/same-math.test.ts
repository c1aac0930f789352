import { describe, expect, test } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../../tools/testing/needs.ts";
import { jsonLines, match } from "../fixtures/grade.js";

const table = String.raw`
\frac{3}{4}           | 0.75                            | pass
\frac{1}{3}           | 0.3333333333333333              | fail
2\sqrt{3}             | √12                             | pass
\frac{1}{\sqrt2}      | sqrt(2)/2                       | pass
\sqrt[3]{8}           | The answer is $2$.              | pass
\frac{\pi}{2}         | pi/2                            | pass
\pi                   | 3.14159                         | fail
2^{64}                | 18446744073709551616            | pass
2^{64}                | 18446744073709551617            | fail
1\frac{4}{5}          | 9/5                             | pass
2.5 x 10^3            | 2,500                           | pass
5!                    | \binom{10}{3}                   | pass
(1+i)^2               | 2i                              | pass
(x+1)^2               | x^2 + 2x + 1                    | pass
x+1                   | y+1                             | fail
\cot x                | \frac{\cos x}{\sin x}           | pass
\sin^2 x + \cos^2 x   | 1                               | pass
\log_2 8              | 3                               | pass
\sqrt{x^2}            | x                               | skip
y = 2x + 3            | 2x - y + 3 = 0                  | pass
x = 5                 | y = 5                           | fail
(1, 2)                | (2, 1)                          | fail
(1, 2]                | (1, 2)                          | fail
(1, 2]                | 1 < x \le 2                     | pass
(3, \infty)           | x > 3                           | pass
(0,1) \cup [1,2)      | (0, 2)                          | pass
\{1, 2\}              | {2, 1}                          | pass
1 \pm \sqrt{2}        | 1-\sqrt2, 1+\sqrt2              | pass
-2, 1                 | x = 1 or x = -2                 | pass
3                     | 3 or 5                          | fail
5 \text{ cm}          | 50 mm                           | pass
5 \text{ cm}          | 5 kg                            | fail
5 cm^2                | 5 cm                            | fail
5                     | 5 million                       | fail
50\%                  | 0.5                             | pass
90^\circ              | \pi/2                           | pass
18                    | So she has 18 apples left.      | pass
18                    | I do not know                   | fail
\text{east}           | East                            | pass
\text{east}           | west                            | fail
0                     | 9^{9^{9^{9}}}                   | skip
0                     | 2^{-9^{9^{9}}}                  | skip
1                     | (999999999!)!                   | skip
1                     | \sin(10^{2000})                 | skip
1                     | \binom{10^{15}}{10^{14}}        | skip
2^{300}+1             | 2^{300}-1                       | skip
10^{15}+i             | 10^{15}                         | skip
abs(x-5)              | 5-x                             | fail
abs(x+y)              | abs(x)+abs(y)                   | skip
floor(x/10)           | floor(x/20)                     | fail
x=1, y=2              | (1, 2)                          | pass
x=1, y=2              | 2, 1                            | skip
x=1, y=2              | y=2, x=1                        | pass
x=1, y=2              | (1, 3)                          | fail
\$5                   | 5 cents                         | skip
\$5                   | €5                              | skip
\$5                   | 5 dollars                       | pass
0°C                   | 32°F                            | skip
3                     | It is greater than 3            | skip
3                     | It is the square root of 3      | skip
5                     | 5 tenths                        | skip
\text{Yes}            | yes                             | pass
No                    | no                              | pass
ABC                   | CBA                             | fail
\emptyset             | No solution                     | pass
0.1\overline{6}       | 1/6                             | pass
1                     | 1/0                             | skip
1                     | \int_0^1 dx                     | skip`;

test.each(
  table
    .trim()
    .split("\n")
    .map((line) => line.split("|").map((cell) => cell.trim())),
)("%s against %s is a %s", async (expected, output, result) => {
  expect(await match("math", expected, output)).toBe(result);
});

describe.skipIf(lacksReferenceData())("answers to MATH-500", () => {
  const rows = (name) => jsonLines(referenceData("math-answers", name));
  const idsWhere = async (list, mode, holds) => {
    const ids = [];
    for (const { id, reference, output, solution } of list)
      if (holds(await match(mode, reference, output ?? solution))) ids.push(id);
    return ids;
  };
  const flagged = (flag) => rows("qwen3.jsonl").filter(({ equivalent }) => equivalent === flag);

  test.each(["math", "last-number"])("%s passes none of the 201 wrong ones", async (mode) => {
    expect(flagged(false)).toHaveLength(201);
    expect(await idsWhere(flagged(false), mode, (result) => result === "pass")).toEqual([]);
  });

  test("math fails all the wrong ones, and passes all 293 right ones", async () => {
    expect(flagged(true)).toHaveLength(293);
    expect.soft(await idsWhere(flagged(true), "math", (result) => result !== "pass")).toEqual([]);
    expect(await idsWhere(flagged(false), "math", (result) => result !== "fail")).toEqual([]);
  });

  test("each reference solution matches its own answer", async () => {
    expect(rows("solutions.jsonl")).toHaveLength(500);
    expect(await idsWhere(rows("solutions.jsonl"), "math", (result) => result !== "pass")).toEqual(
      [],
    );
  });
});
