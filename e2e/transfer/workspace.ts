import { gunzipSync, gzipSync } from "node:zlib";
import { expect } from "vitest";
import { until } from "../../tools/testing/run-kit.ts";
import type { Api } from "../support/api.ts";
import { agentSpans, exportOf, newTraceId } from "../traces/spans.ts";

/** Runs a mutation with one argument, and throws for any of its expected problems. */
export async function mutate(
  api: Api,
  field: string,
  [name, type, value]: [string, string, unknown],
  selection = "",
) {
  const { result } = await api.query(
    `mutation ($value: ${type}!) { result: ${field}(${name}: $value) { ... on ScorecastProblem { problem: message } ${selection} } }`,
    { value },
  );
  if (result.problem) throw new Error(`${field}: ${result.problem}`);
  return result;
}

export async function reach(api: Api, id: string, status = "COMPLETED"): Promise<string> {
  const read = async () =>
    (await api.query("query ($id: ID!) { scorecard(id: $id) { status } }", { id })).scorecard
      .status;
  await until(async () => expect(await read()).toBe(status));
  return id;
}

const started = "... on ScorecardStarted { scorecard { id } }";

export async function start(api: Api, input: object): Promise<string> {
  return (await mutate(api, "scorecardStart", ["input", "ScorecardStartInput", input], started))
    .scorecard.id;
}

export async function rescore(api: Api, input: object): Promise<string> {
  return (await mutate(api, "scorecardRescore", ["input", "ScorecardRescoreInput", input], started))
    .scorecard.id;
}

const cases = (length: number) => [
  {
    id: "0042",
    task: 'A "quote", a \\ and {braces}\nNULL',
    expected: "4",
    metadata: { z: 1, a: 0.1 },
  },
  { id: "é 😀", task: "x".repeat(length), expected: "" },
];
const outputs = [
  { caseId: "0042", output: " 4\r\n", trace: [{ role: "assistant", content: "4" }] },
  { caseId: "é 😀", output: "NULL" },
];

/** Monitors, dataset drafts and the steps that a retry inherits have tests of their own. */
export const leftEmpty = /^(monitor\w+|trace_scores|case_spans|draft_cases|inherited_steps)$/;

/** Puts a row in every other table that an export holds. */
export async function fillWorkspace(api: Api, modelUrl: string, longestTask = 10): Promise<void> {
  const judge = { id: "quality", kind: "model", model: "small" };
  const apply = (bundle: object) => mutate(api, "bundleApply", ["bundle", "JSON", bundle]);
  await apply({
    datasets: [{ id: "sums", cases: cases(longestTask) }],
    models: [{ id: "small", provider: "openai", model: "small", baseUrl: modelUrl }],
    judges: [{ ...judge, rubric: "Is it right?" }],
  });
  await apply({ judges: [{ ...judge, rubric: { id: "correctness" } }] });
  await apply({ judges: [{ ...judge, rubric: "A mistake." }] });
  await api.query(
    'mutation { registryVersionDelete(kind: JUDGE, ref: "quality@1.2.0") { __typename } }',
  );
  for (const ref of ["quality@1.0.0", "quality@1.1.0"])
    await mutate(api, "versionTagMove", [
      "input",
      "VersionTagMoveInput",
      { kind: "JUDGE", ref, tag: "candidate" },
    ]);
  const protection = {
    judge: "quality",
    tag: "production",
    dataset: "sums",
    minKappa: 0.61,
    minLabels: 2,
  };
  await mutate(api, "versionTagProtect", ["input", "VersionTagProtectInput", protection]);
  await mutate(api, "workspaceUpdate", ["defaultJudgeModel", "String", "small"]);
  await api.query('mutation { secretSet(name: "TOKEN", value: "never-in-a-file") { __typename } }');

  const run = { dataset: "sums", outputs, graders: [{ id: "answer-match" }], judges: ["quality"] };
  const id = await reach(api, await start(api, run));
  const savedBaseline = await (await api.fetch(`/api/scorecards/${id}/saved`)).json();
  await reach(api, await start(api, { ...run, savedBaseline, against: { scorecard: id } }));
  await reach(api, await rescore(api, { id, judges: ["quality@1.0.0"], gate: { baseline: id } }));
  for (const label of ["pass", "fail"]) {
    const labels = [{ caseId: "0042", label, author: "first rater" }];
    const input = { scorecardId: id, metric: "judge:quality", labels, randomSample: true };
    await mutate(api, "labelsSet", ["input", "LabelsSetInput", input]);
  }
  await api.fetch("/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(exportOf(agentSpans(newTraceId(), "Q", "A"))),
  });
}

/** What a user sees of a workspace. */
export function view(api: Api) {
  return api.query(`{
    viewer { workspace { defaultJudgeModel } }
    datasets: registryEntries(kind: DATASET, first: 5) { nodes { latest { ... on DatasetVersion { id cases { nodes { spec } } } } } }
    judges: registryEntries(kind: JUDGE, first: 5) { nodes {
      name
      versions(includeDeleted: true) { id version tags spec createdAt createdBy deletedAt }
      tagHistory { tag from to by at }
    } }
    scorecards(first: 5) { nodes {
      id name status createdAt finishedAt parent { id } gate { passed checks { name message } }
      corrections { metric reason warnings }
      verdicts { passRate } metrics { metric mean }
      plan { judges { judge { version } rubric { name version } } }
      results(first: 5) { nodes { caseId task output againstOutput trace verdict labels { label author createdAt } pastLabels { endedWith endedAt label { label } } scores { metric value reason detail { prompt raw } } } }
    } }
    labelChanges { nodes { kind stored ended createdBy createdAt } }
    traces(first: 5) { nodes { id startedAt trace } }
  }`);
}

export const linesOf = (file: Uint8Array): string[] =>
  gunzipSync(file).toString().trimEnd().split("\n");
export const fileOf = (lines: string[]) => gzipSync(`${lines.join("\n")}\n`, { level: 1 });
