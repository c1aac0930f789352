import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { servedProject } from "./project.ts";

const project = servedProject();

async function scored(file, ...flags) {
  const { stderr } = await project.cli("run", file, "--cases", "cases.jsonl", ...flags);
  return project.readLines("cases.jsonl").catch(() => expect.fail(stderr));
}
const outcomes = ({ scores }) => scores.map(({ code, value }) => code ?? value);

describe("traces", () => {
  const file = (name) => join(import.meta.dirname, "../traces/files", name);
  const graded = (path, graders) => {
    const datasets = [{ id: "traced", file: path }];
    project.write({
      "eval.json": JSON.stringify({ datasets, run: { outputs: { file: path }, graders } }),
    });
    return scored("eval.json");
  };
  const contains = { id: "answer-match", config: { mode: "contains" } };
  const calledFind = { id: "tool-calls", config: { expected: ["find"], mode: "exact" } };

  test("a tool's result is not the answer", async () => {
    const [result] = await graded(file("tool-result-in-answer.json"), [contains]);
    expect(result).toMatchObject({ output: "It is 21 C in Paris.", verdict: "FAIL" });
  });

  test("the AI SDK's spans and messages are read", async () => {
    const [spans] = await graded(file("ai-sdk-spans.json"), [contains, calledFind]);
    expect([spans.task, spans.output, outcomes(spans)]).toEqual(["Which city?", "Lyon", [1, 1]]);
    expect((await graded(file("ai-sdk-messages.jsonl"), [calledFind])).map(outcomes)).toEqual([
      [1],
    ]);
  });

  test("what a trace does not hold is unmeasured, and the rest is measured", async () => {
    const spans = await project.read(file("ai-sdk-spans.json"));
    project.write({
      "no-answer.json": spans.replace("ai.response.text", "other"),
      "unknown.json": spans.replaceAll('"ai.', '"own.'),
    });
    const graders = [contains, calledFind, { id: "latency" }];
    const [noAnswer] = await graded("no-answer.json", graders);
    expect([noAnswer.verdict, outcomes(noAnswer)]).toEqual(["UNDECIDED", ["NO_OUTPUT", 1, 1]]);
    const [unknown] = await graded("unknown.json", graders);
    expect(outcomes(unknown)).toEqual(["NO_OUTPUT", "NO_OUTPUT", 1]);
  });
});

describe("whole numbers of 64 bits", async () => {
  const bodies = [];
  const service = createServer(async (request, response) => {
    bodies.push(await text(request));
    response.end('{"id": 9007199254740995}');
  });
  await once(service.listen(0, "127.0.0.1"), "listening");
  afterAll(() => service.close());

  test.each([[[]], [["--local-harness"]]])(
    "reach a service and come back as numbers %j",
    async (flags) => {
      project.write({
        "orders.jsonl": '{"vars": {"order": 9007199254740993, "text": "9007199254740993"}}\n',
        "eval.yaml": `
datasets: [{ id: orders, file: orders.jsonl }]
harnesses:
  - id: shop
    kind: http
    url: http://127.0.0.1:${service.address().port}/
    body: { shop: -9223372036854775807, order: "{{vars.order}}", text: "{{vars.text}}", say: "No. {{vars.order}}" }
    answerPath: id
run: { graders: [{ id: answer-match, config: { expect: 9007199254740995 } }] }`,
      });
      expect(await scored("eval.yaml", ...flags)).toMatchObject([
        { output: "9007199254740995", verdict: "PASS" },
      ]);
      expect(bodies.pop()).toBe(
        '{"shop":-9223372036854775807,"order":9007199254740993,"text":"9007199254740993","say":"No. 9007199254740993"}',
      );
    },
  );

  test("reach a command as numbers", async () => {
    project.write({
      "eval.yaml": `
datasets: [{ id: inline, cases: [{ vars: { ids: [18446744073709551615] } }] }]
harnesses: [{ id: echo, kind: command, command: [cat] }]
run: { graders: [{ id: latency }] }`,
    });
    const [{ output }] = await scored("eval.yaml");
    expect(output).toContain('"vars":{"ids":[18446744073709551615]}');
  });
});
