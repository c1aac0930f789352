import { evaluate } from "scorecast";
import { test } from "vitest";
import { convert } from "./convert.js";

const cases = [
  { id: "down", task: "What is 3 km in m?", expected: "3000" },
  { id: "up", task: "What is 250 cm in m?", expected: "2.5" },
  { id: "far", task: "What is 1500 m in km?", expected: "1.5" },
  { id: "miles", task: "What is 1 mile in m?", expected: "1609.344" },
];

// A failed gate fails the test, with the failing cases and the link.
test("at least three answers in four are right", async () => {
  await evaluate({
    name: "lengths",
    cases,
    task: (item) => convert(item.task),
    scorers: { short: ({ output }) => output.length < 40 },
    graders: [{ id: "answer-match", config: { mode: "last-number" } }],
    gate: { minPassRate: 0.75 },
  });
});
