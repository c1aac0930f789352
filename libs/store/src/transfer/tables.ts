import { sharedWorkspace } from "../access/workspaces.ts";

/** The tables whose ids are unique across workspaces. */
export type IdTable = "uploads" | "registry_versions" | "scorecards";

export interface MovedTable {
  name: string;
  /** Which rows, with `$1` as the workspace. By default its own. */
  where?: string;
  orderBy?: string;
  /** The columns that name a row which must be in the same file. Other uuids are the engine's to map. */
  refers?: Record<string, IdTable>;
  /** Rows that a workspace may have and still count as empty. */
  incidental?: true;
}

const referredTo = `select upload_id from registry_versions where workspace_id = $1
  union select cases_upload_id from scorecards where workspace_id = $1
  union select outputs_upload_id from scorecards where workspace_id = $1
  union select against_upload_id from scorecards where workspace_id = $1`;

/** Staged uploads stay behind. Those of `_shared` that a scorecard ran on come along. */
const inUse = (column: string) => `workspace_id in ($1, '${sharedWorkspace}') and ${column} in (
  ${referredTo} union select source_id from case_spans where upload_id in (${referredTo}))`;

/** What an export holds, each table after those that it refers to. */
export const movedTables: readonly MovedTable[] = [
  { name: "uploads", where: inUse("id"), incidental: true },
  { name: "cases", where: inUse("upload_id"), refers: { upload_id: "uploads" }, incidental: true },
  {
    name: "case_spans",
    where: `upload_id in (${referredTo})`,
    refers: { upload_id: "uploads", source_id: "uploads" },
    incidental: true,
  },
  { name: "draft_cases", orderBy: "id" },
  {
    name: "observations",
    where: inUse("upload_id"),
    refers: { upload_id: "uploads" },
    incidental: true,
  },
  { name: "registry_versions", refers: { upload_id: "uploads" } },
  { name: "version_tags", refers: { version_id: "registry_versions" } },
  { name: "version_tag_changes", orderBy: "id" },
  { name: "tag_protections" },
  {
    name: "scorecards",
    refers: {
      cases_upload_id: "uploads",
      outputs_upload_id: "uploads",
      against_upload_id: "uploads",
    },
  },
  { name: "case_results", refers: { scorecard_id: "scorecards" } },
  { name: "step_details", refers: { scorecard_id: "scorecards" } },
  { name: "inherited_steps", refers: { scorecard_id: "scorecards" } },
  { name: "saved_baselines", refers: { scorecard_id: "scorecards" } },
  { name: "saved_baseline_cases", refers: { scorecard_id: "scorecards" } },
  { name: "judge_replies", incidental: true },
  { name: "labels" },
  { name: "label_changes", orderBy: "seq" },
  { name: "past_labels" },
  { name: "label_samples" },
  { name: "traces" },
  { name: "trace_spans" },
  { name: "trace_scores" },
  { name: "monitors" },
  { name: "monitor_queue" },
  { name: "monitor_buckets" },
  { name: "monitor_events" },
];

/** What an export leaves out, and why. */
export const tablesLeftBehind = {
  api_keys: "A file must not let anyone in.",
  members: "A file must not let anyone in.",
  sessions: "They belong to keys and members.",
  secrets: "They are write-only, and encrypted for one installation.",
  audit_entries: "An edited file must not rewrite the record. The log has an export of its own.",
  webhooks: "They hold secrets, and a copy of a workspace must not post to its receivers.",
  webhook_deliveries: "They belong to webhooks.",
  score_searches: "They only save time, and are made again.",
  egress_slots: "They belong to calls in flight.",
};
