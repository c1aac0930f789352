import type { Call } from "../../e2e/compatibility/answer.ts";
import { failingTraceId } from "./store-operations.ts";
import { type StoredIds, traceId } from "./store-workspace.ts";

const line = (text: string) => text.replace(/\s+/g, " ");
const graphql = (name: string, text: string): Call => ({ name, graphql: line(text) });
const rest = (route: string, body?: unknown): Call => ({ name: route, rest: route, body });
const mcp = (tool: string, input: Record<string, unknown>): Call => ({
  name: tool,
  mcp: tool,
  input,
});
const cli = (text: string, reads?: string): Call => ({ name: text, cli: text.split(" "), reads });

const interval = "interval { low high }";
const summary = `name status progress { total settled }
  verdicts { pass fail undecided passRate ${interval} }
  metrics { metric kind measured skipped errored mean passRate ${interval} distribution { label count } mode }
  trials { k passAtK passAllK } usage { judgeCalls judgeCostUsd harnessCostUsd }`;
const result = `caseId trial task expected output settled verdict
  scores { metric status value pass label code }`;
const difference = `metric baseline candidate delta ${interval} improved regressed pValue`;
const entries = (kind: string, search = "") =>
  `${kind}: registryEntries(kind: ${kind}, search: "${search}", first: 10) { nodes { name
    versions(includeDeleted: true) { id version tags spec createdAt createdBy deletedAt }
    tagHistory { tag from to by at } protections { tag minKappa minLabels } } }`;

/** In order, since later ones see what earlier ones wrote. Commands come last: some replays leave them out. */
export function callsOn(ids: StoredIds): Call[] {
  const { recorded, harnessed, paused, stopped } = ids;
  const move = (ref: string, tag: string, more = "") =>
    `versionTagMove(input: { kind: JUDGE, ref: "${ref}", tag: "${tag}" ${more} }) { __typename
      ... on VersionTagMoved { previousVersion version { version tags } }
      ... on TagConflict { currentVersion } }`;
  const judge = { id: "brief", kind: "model", model: "small", rubric: "Is it brief?" };

  return [
    { name: "the client's names", list: "client" },
    { name: "MCP's tools", list: "mcp" },
    graphql(
      "the workspace",
      "{ viewer { role workspace { id defaultJudgeModel } } secrets { name origins } }",
    ),
    graphql(
      "the registry",
      `{ ${["DATASET", "MODEL", "JUDGE", "HARNESS", "MONITOR"].map((kind) => entries(kind)).join(" ")}
        ${entries("RUBRIC", "helpful")}
        datasetVersion(ref: "quiz") { cases { nodes { spec } } }
        registryVersion(kind: JUDGE, ref: "quality@candidate") { name version } }`,
    ),
    graphql(
      "the scorecards",
      `{ scorecards(first: 20) { nodes { id createdAt origin parent { id } ${summary}
        gate { passed checks { name passed } } plan { judges { judge { version } } }
        results(first: 8) { nodes { id ${result} } } } } }`,
    ),
    graphql(
      "a judge's prompt and reply",
      `{ scorecard(id: "${recorded}") { results(first: 1) { nodes {
        labels { label author } scores { metric reason detail { prompt raw } } } } } }`,
    ),
    graphql(
      "decisions",
      `{ scorecardComparison(baselineId: "${recorded}", candidateId: "${harnessed}") {
          paired unpaired verdicts { ${difference} } metrics { ${difference} } }
        calibration(scorecardId: "${recorded}", metric: "judge:quality") { labelled agreement kappa } }`,
    ),
    graphql("a trace", `{ storedTrace(id: "${traceId}") { id startedAt trace } }`),
    ...onRuns(ids),
    ...onOperations(),
    {
      name: "a subscription",
      subscription: line(`subscription ($id: ID!) { scorecardUpdates(id: $id) {
        final scorecard { status } } }`),
      variables: { id: recorded },
    },
    graphql(
      "resuming",
      `mutation { scorecardResume(id: "${paused}", budgetUsd: 1) { __typename } }`,
    ),
    { name: "the resumed run", wait: paused },
    graphql(
      "tag moves",
      `mutation { conflict: ${move("quality@1.0.0", "candidate", 'expectedVersion: "1.0.0"')}
        protected: ${move("quality@1.1.0", "production")}
        moved: ${move("quality@1.0.0", "candidate")} }`,
    ),
    graphql(
      "stored content is recognised, and a deleted number is not used again",
      `mutation { bundleApply(bundle: {
        harnesses: [{ id: "plain", kind: "model", model: "small" }],
        judges: [{ id: "quality", kind: "model", model: "small", rubric: "New." }] }) {
        ... on BundleApplied { versions { name version } } } }`,
    ),
    rest("POST /api/judges/validate", { id: "no spaces" }),
    rest("POST /api/judges", judge),
    rest("PUT /api/judges/brief/versions/1.0.0/tags", { tags: ["stable"] }),
    rest("GET /api/judges/quality/versions/1.1.0"),
    rest("GET /api/judges/absent/versions/1.0.0"),
    rest("GET /api/judges"),
    rest(`GET /api/scorecards/${recorded}/cases?format=jsonl`),
    mcp("validate_judge", judge),
    mcp("create_judge", { ...judge, rubric: "Is it short?" }),
    mcp("set_judge_version_tags", { id: "brief", version: "1.1.0", tags: ["stable"] }),
    mcp("get_judge", { id: "brief", version: "stable" }),
    mcp("list_judges", { search: "peer" }),
    mcp("get_scorecard", { id: recorded }),
    cli(`show ${recorded} --cases cases.jsonl`, "cases.jsonl"),
    cli(`compare saved.json ${harnessed}`),
    cli(`calibrate ${recorded} --metric judge:quality --labels labels.csv`),
    cli("apply eval.yaml"),
    cli("run eval.yaml --baseline saved.json"),
    cli("run eval.yaml --limit 2"),
    cli("run eval.yaml --baseline absent.json"),
    cli(`retry ${harnessed}`),
    cli(`retry ${stopped}`),
    cli("run cases.csv --match contains"),
  ];
}

function onRuns({ recorded, judged, chatted, sampled, relabelled, stopped }: StoredIds): Call[] {
  const rate = `rate ${interval}`;
  const labels = `{ scorecard(id: "${sampled}") {
      corrections { metric sampled judged { ${rate} } corrected { ${rate} labelled weight labelsToHalve
        labelsAlone { ${rate} } sensitivity { ${rate} } specificity { ${rate} } } }
      result(caseId: "s0") { labels { label author } pastLabels { label { label } endedWith } } }
    labelChanges(dataset: "sums") { nodes { kind caseId stored ended undone } } }`;
  const changes = "change before { spec } after { spec }";
  return [
    graphql(
      "a pairwise judge, in a grid",
      `{ scorecard(id: "${judged}") { metrics { metric pairwise { wins ties losses orderChanged } }
          results { nodes { againstOutput } } }
        scorecardGrid(ids: ["${recorded}", "${judged}"]) { rowCount
          columns { comparison { difference { ${difference} } } } rows { cells { value change } } } }`,
    ),
    graphql(
      "a conversation",
      `{ scorecard(id: "${chatted}") { usage { userCalls }
        results { nodes { turns { user output expected } } } } }`,
    ),
    graphql(
      "a run that stopped early",
      `{ scorecard(id: "${stopped}") { plan { stopEarly seed } stoppedEarly { cases casesSaved }
          gateProgress { counted checks { name passed share { value bound range { low high } } } } }
        leaderboard(dataset: "sums@1.0.0") { boards { rows { harness value } } } }`,
    ),
    graphql("a corrected rate, and its labels' history", labels),
    graphql(
      "undoing a stored change",
      `mutation { labelChangeUndo(id: "${relabelled}") { ... on LabelChange { kind stored ended } } }`,
    ),
    graphql("the rate after it", labels),
    graphql(
      "an edited dataset, and its draft",
      `{ datasetVersion(ref: "sums") { version cases(first: 4) { nodes { spec } } }
        registryDiff(kind: DATASET, from: "sums@1.0.0", to: "sums") { cases { list { nodes { ${changes} } } } }
        registryEntry(kind: DATASET, name: "sums") { draft {
          changes { nodes { caseId change after conflict } } } } }`,
    ),
    graphql(
      "saving the draft",
      `mutation { datasetDraftPublish(name: "sums") {
        ... on DatasetDraftPublished { version { version spec } } } }`,
    ),
  ];
}

function onOperations(): Call[] {
  return [
    graphql(
      "a monitor, and the traces that it scored",
      `{ monitor(id: "desk") { version versions minPassRate firing { kind } failures { traceId }
          totals { seen sampled scored calls costUsd verdicts { pass fail passRate ${interval} }
            metrics { metric measured mean } } }
        traces(filter: { monitor: "desk", verdict: FAIL }) { nodes { id } }
        storedTrace(id: "${failingTraceId}") { userId sessionId attributes
          scorings { monitor verdict versions scores { metric value pass } } } }`,
    ),
    {
      ...graphql(
        "members, webhooks and the audit log",
        `{ monitor(id: "desk") { started } members { kind name role }
          webhooks { url format events deliveries { nodes { type status attempts responseStatus } } }
          auditEntries(search: "member") { nodes { at actor action target details } } }`,
      ),
      notExported: true,
    },
  ];
}
