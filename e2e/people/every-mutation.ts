import { expect, vi } from "vitest";
import type { Api } from "../support/api.ts";

/** Stands for secrets and users' content, none of which may reach the log. */
export const hidden = "not-for-the-log";
export const traceId = "ab".repeat(16);

interface Context {
  api: Api;
  hookUrl: string;
  modelUrl: string;
}
type Args = string | ((context: Context) => string | Promise<string>);

const run = 'dataset: "d", graders: [{id: "answer-match"}]';
const outputs = `outputs: [{caseId: "1", output: "${hidden}"}]`;

const once =
  (name: string, args: string) =>
  async ({ api }: Context) => {
    const read = async () => (await api.query(`{ scorecard(id: "${name}") { status } }`)).scorecard;
    await vi.waitFor(async () => expect(await read()).toEqual({ status: "COMPLETED" }), 30_000);
    return args;
  };
const hook = async ({ api }: Context) =>
  `id: "${(await api.query("{ webhooks { id } }")).webhooks[0].id}"`;

/** Each with the action that it must record, and arguments that work after those before it. */
export const everyMutation: Record<string, [action: string, args: Args]> = {
  workspaceCreate: ["workspace.created", 'id: "second"'],
  workspaceUpdate: ["workspace.changed", 'defaultJudgeModel: "m"'],
  memberSet: ["member.added", 'kind: GROUP, name: "g", role: VIEWER'],
  memberRemove: ["member.removed", 'kind: GROUP, name: "g"'],
  keyCreate: ["key.created", 'name: "k", role: VIEWER'],
  keyRevoke: [
    "key.revoked",
    async ({ api }) => `id: "${(await api.query("{ keys { id } }")).keys[1].id}"`,
  ],
  secretSet: ["secret.set", `name: "S", value: "${hidden}"`],
  secretDelete: ["secret.deleted", 'name: "S"'],

  webhookCreate: ["webhook.created", ({ hookUrl }) => `url: "${hookUrl}/${hidden}"`],
  webhookTest: ["webhook.tested", hook],
  webhookDeliveryResend: [
    "webhook.resent",
    async ({ api }) =>
      `id: "${(await api.query("{ webhooks { deliveries { nodes { id } } } }")).webhooks[0].deliveries.nodes[0].id}"`,
  ],
  webhookDelete: ["webhook.deleted", hook],

  datasetRegister: [
    "dataset.registered",
    `input: {id: "d", cases: [{task: "${hidden}", expected: "e"}]}`,
  ],
  rubricRegister: ["rubric.registered", `input: {id: "r", text: "${hidden}"}`],
  modelRegister: [
    "model.registered",
    ({ modelUrl }) => `input: {id: "m", provider: OPENAI, model: "m", baseUrl: "${modelUrl}"}`,
  ],
  harnessRegister: ["harness.registered", 'input: {id: "h", kind: MODEL, model: "m"}'],
  judgeRegister: [
    "judge.registered",
    'input: {id: "j", kind: MODEL, model: "m", rubric: {text: "Good?"}}',
  ],
  monitorRegister: ["monitor.registered", 'input: {id: "w", graders: [{id: "latency"}]}'],
  bundleApply: ["rubric.registered", 'bundle: {rubrics: [{id: "r", text: "Another."}]}'],
  versionTagMove: ["tag.moved", 'input: {kind: RUBRIC, ref: "r", tag: "t"}'],
  versionTagRemove: ["tag.removed", 'kind: RUBRIC, name: "r", tag: "t"'],
  versionTagProtect: [
    "tag.protected",
    'input: {judge: "j", tag: "t", dataset: "d", minKappa: 0.5, minLabels: 1}',
  ],
  versionTagUnprotect: ["tag.unprotected", 'judge: "j", tag: "t"'],
  registryVersionDelete: ["rubric.deleted", 'kind: RUBRIC, ref: "r@1.0.0"'],

  evalStart: ["scorecard.started", `bundle: {}, runs: [{name: "done", ${run}, ${outputs}}]`],
  scorecardStart: ["scorecard.started", `input: {name: "open", ${run}, open: true}`],
  scorecardPause: ["scorecard.paused", 'id: "open"'],
  scorecardResume: ["scorecard.resumed", 'id: "open"'],
  scorecardOutputsAdd: ["scorecard.outputs-added", `id: "open", ${outputs}`],
  scorecardClose: ["scorecard.closed", 'id: "open"'],
  scorecardRescore: ["scorecard.started", once("done", 'input: {id: "done", name: "again"}')],
  scorecardRetry: ["scorecard.started", once("open", 'id: "open"')],
  scorecardVary: [
    "scorecard.started",
    'input: {id: "done", harnessDraft: {id: "v", kind: "model", model: "m"}}',
  ],
  scorecardCancel: [
    "scorecard.cancelled",
    async ({ api }) => {
      await api.query(
        `mutation { scorecardStart(input: {name: "idle", ${run}, open: true}) { __typename } }`,
      );
      return 'id: "idle"';
    },
  ],
  scorecardDelete: ["scorecard.deleted", 'id: "idle"'],

  labelsSet: [
    "labels.set",
    'input: {scorecardId: "done", metric: "answer-match", labels: [{caseId: "1", label: "pass"}]}',
  ],
  labelsWithdraw: ["labels.withdrawn", 'input: {scorecardId: "done", question: "overall"}'],
  labelChangeUndo: [
    "labels.undone",
    async ({ api }) =>
      `id: "${(await api.query("{ labelChanges { nodes { id } } }")).labelChanges.nodes[0].id}"`,
  ],

  datasetDraftEdit: ["draft.edited", `name: "d", case: {task: "${hidden}"}`],
  datasetDraftDiscard: ["draft.discarded", 'name: "d"'],
  datasetCasesTake: [
    "draft.edited",
    'input: {name: "d", scorecardId: "done", caseIds: ["1"], outputAsExpected: true}',
  ],
  datasetDraftPublish: ["dataset.registered", 'name: "d"'],

  monitorStart: ["monitor.started", 'ref: "w"'],
  monitorStop: ["monitor.stopped", 'id: "w"'],
  monitorClear: ["monitor.cleared", 'id: "w"'],

  tracesImport: ["dataset.registered", `input: {traceIds: ["${traceId}"], dataset: "traced"}`],
  tracesDelete: ["traces.deleted", `ids: ["${traceId}"]`],
};

/** These leave no entry. Their arguments work once all of the above have run. */
export const changesNothing: Record<string, string> = {
  signInTokenCreate: "",
  evalEstimate: `runs: [{${run}, ${outputs}}]`,
  judgeTry: 'input: {judge: "j", dataset: "d", caseId: "1", output: "o"}',
};
