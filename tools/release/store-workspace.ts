import type { Site } from "../../e2e/compatibility/site.ts";
import { agentSpans, exportOf } from "../../e2e/traces/spans.ts";

export const traceId = "ab".repeat(16);

export type StoredIds = Awaited<ReturnType<typeof storeWorkspace>>;

/** Stores one of everything, and writes `saved.json` and `workspace.gz` in the site's folder. */
export async function storeWorkspace({ api, cli }: Site) {
  async function command(line: string) {
    const { code, stdout, stderr } = await cli(...line.split(" "), "--json");
    if (code !== 0) throw new Error(`scorecast ${line} exited with ${code}:\n${stderr}`);
    return JSON.parse(stdout);
  }
  async function mutate(field: string, selection = "") {
    const { result } = await api.query(
      `mutation { result: ${field} { ... on ScorecastProblem { message } ${selection} } }`,
    );
    if (result.message) throw new Error(`${field}: ${result.message}`);
    return result;
  }
  async function post(path: string, body: object) {
    const headers = { "content-type": "application/json" };
    await api.client.fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  }
  async function reach(status: string, id: string) {
    const scorecard = await api.client.wait(id);
    if (scorecard.status !== status) throw new Error(`${scorecard.name} is ${scorecard.status}.`);
    return id;
  }
  const run = async (status: string, input: object) =>
    reach(status, (await api.client.start({ dataset: "quiz", ...input })).id);

  const recorded: string = (await command("run eval.yaml --save saved.json")).id;
  await command(`calibrate ${recorded} --metric judge:quality --labels labels.csv`);

  await post("/api/harnesses", { id: "plain", kind: "model", model: "small" });
  await post("/api/harnesses", { id: "agent", kind: "command", command: ["agent", "{{task}}"] });
  await post("/api/harnesses", { id: "service", kind: "http", url: "https://example.com/ask" });
  await post("/api/judges", { id: "peer", kind: "harness", harness: "plain", rubric: "Right?" });
  for (const rubric of ["Is it right?", "A mistake."])
    await post("/api/judges", { id: "quality", kind: "model", model: "small@1.0.0", rubric });
  await mutate('registryVersionDelete(kind: JUDGE, ref: "quality@1.2.0")');
  await command("tag judge quality@1.0.0 candidate");
  await command("tag judge quality@1.1.0 candidate");
  await command("protect quality production --dataset quiz --min-kappa 0.6 --min-labels 4");
  await command("workspace update --default-judge-model small");

  const graders = [{ id: "answer-match" }];
  const judges = ["quality@candidate", "peer", "absent"];
  const harnessed = await run("COMPLETED", {
    name: "harnessed",
    harness: "plain",
    trials: 2,
    graders,
    judges,
  });
  const started = "... on ScorecardStarted { scorecard { id } }";
  const retried = await mutate(`scorecardRetry(id: "${harnessed}")`, started);
  await reach("COMPLETED", retried.scorecard.id);
  await command(`rescore ${recorded} eval.yaml --name rescored --baseline saved.json`);

  await post("/v1/traces", exportOf(agentSpans(traceId, "What is 2 + 2?", "4")));
  const traced = await mutate(
    `tracesImport(input: { traceIds: ["${traceId}"], dataset: "traffic", name: "traced",
      graders: [{ id: "steps", config: { max: 3 } }] })`,
    "... on TracesImported { scorecard { id } }",
  );
  await reach("COMPLETED", traced.scorecard.id);

  const paused = await run("PAUSED", {
    name: "paused",
    harness: "plain",
    graders,
    judges: ["quality@1.0.0"],
    concurrency: 1,
    cache: false,
    budgetUsd: 0.0004,
  });
  await command("export workspace.gz");
  return { recorded, harnessed, paused };
}
