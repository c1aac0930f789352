export { createOutbound, preloadModelCalls } from "@scorecast/adapters";
export type {
  ApiKeyRow,
  AuditEntryRow,
  CaseRow,
  MemberRow,
  MonitorEventRow,
  MonitorRow,
  ResultFilter,
  ResultParts,
  ResultPosition,
  Role,
  ScorecardFilter,
  ScorecardRow,
  ScoredTraceRow,
  Spend,
  StoredScore,
  TagChangeRow,
  VersionRow,
  WorkerRow,
  WorkspaceRow,
} from "@scorecast/store";
export * from "./access/index.ts";
export * from "./datasets/index.ts";
export * from "./decisions/index.ts";
export * from "./deliveries/index.ts";
export * from "./engine.ts";
export * from "./feed/scorecard-deleted.ts";
export type { ScorecardUpdate } from "./feed/scorecard-reader.ts";
export * from "./feed/scorecard-updates.ts";
export * from "./feed/scorecards-changed.ts";
export * from "./grid/index.ts";
export * from "./labels/index.ts";
export * from "./monitors/index.ts";
export * from "./paginate.ts";
export * from "./registry/index.ts";
export { savedText } from "./scorecards/case-source.ts";
export * from "./scorecards/comparison.ts";
export * from "./scorecards/control.ts";
export * from "./scorecards/derive-scorecard.ts";
export { gateProgressOf, stoppedEarlyOf } from "./scorecards/early-stop.ts";
export * from "./scorecards/estimate.ts";
export { gateOf } from "./scorecards/gate.ts";
export * from "./scorecards/open-scorecard.ts";
export * from "./scorecards/queries.ts";
export { deleteScorecard, deleteWarning } from "./scorecards/remove-scorecard.ts";
export * from "./scorecards/result-texts.ts";
export * from "./scorecards/results.ts";
export * from "./scorecards/start-scorecard.ts";
export type { Started } from "./scorecards/submit.ts";
export * from "./scorecards/try-judge.ts";
export { costOf, judgeSpend } from "./scorecards/usage.ts";
export { deliverObservation } from "./steps/egress.ts";
export * from "./tags/index.ts";
export * from "./traces/index.ts";
export * from "./transfer/index.ts";
export * from "./uploads/index.ts";
export * from "./webhooks/index.ts";
export { recoverEmbedded } from "./worker/recovery.ts";
export * from "./worker/run-harness-locally.ts";
export * from "./worker/start-upkeep.ts";
export * from "./worker/start-worker.ts";
