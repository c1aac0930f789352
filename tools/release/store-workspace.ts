import type { Site } from "../../e2e/compatibility/site.ts";
import { agentSpans, exportOf } from "../../e2e/traces/spans.ts";
import { actionsOn } from "./actions.ts";
import { storeMonitor, storeTeam } from "./store-operations.ts";
import { storeScoring, storeSums } from "./store-runs.ts";

export const traceId = "ab".repeat(16);

export type StoredIds = Awaited<ReturnType<typeof storeWorkspace>>;

/** Stores one of everything, and writes `saved.json` and `workspace.gz` in the site's folder. */
export async function storeWorkspace(site: Site) {
  const actions = actionsOn(site);
  const { command, mutate, post, reach, run } = actions;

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

  const scoring = await storeScoring(actions);
  const sums = await storeSums(actions);
  await storeMonitor(actions);
  await storeTeam(actions);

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
  return { recorded, harnessed, paused, ...scoring, ...sums };
}
