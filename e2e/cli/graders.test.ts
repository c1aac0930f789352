import { afterAll, expect, test } from "vitest";
import { startModelServer } from "../../tools/model-server/index.ts";
import { servedProject } from "./project.ts";

const models = await startModelServer();
afterAll(() => models.close());
const project = servedProject({ OPENAI_API_KEY: "key", OPENAI_BASE_URL: models.openaiBaseUrl });

async function run(rows, settings) {
  const file = { datasets: [{ id: "rows", file: "rows.jsonl" }], run: settings };
  await project.write({
    "rows.jsonl": rows.map((row) => JSON.stringify(row)).join("\n"),
    "eval.yaml": JSON.stringify(file),
  });
  return (await project.cli("run", "eval.yaml", "--json", "--cases", "out.jsonl")).json;
}

test.each([false, true])("keepReasoning: %s, for graders and judges", async (keepReasoning) => {
  models.reset();
  const graders = [
    { id: "answer-match", config: { mode: "contains" } },
    { id: "judge", config: { rubric: "Is right." } },
  ];
  const rows = [{ task: "City?", expected: "Lyon", output: "<think>Lyon? Draft.</think>Nice" }];
  const { verdicts } = await run(rows, { graders, keepReasoning, judgeModel: "openai:any" });
  expect(verdicts.pass).toBe(Number(keepReasoning));
  expect(models.requests[0].prompt.includes("Draft.")).toBe(keepReasoning);
  expect(await project.read("out.jsonl")).toContain("<think>Lyon? Draft.</think>Nice");
});

test("a table's formulas and expected tool calls are graded", async () => {
  const refund = (order) => ({ name: "refund", arguments: { order } });
  const row = (output, order) => ({
    task: "Refund 17.",
    expected: "2\\sqrt{3}",
    expectedTools: [refund(17)],
    output,
    trace: [{ type: "tool_call", ...refund(order) }],
  });
  const graders = [{ id: "answer-match", config: { mode: "math" } }, { id: "tool-calls" }];
  const { metrics } = await run([row("√12", 17), row("√12", 99), row("√13", 99)], { graders });
  expect(metrics).toMatchObject([
    { measured: 3, passed: 2 },
    { measured: 3, passed: 1 },
  ]);
});
