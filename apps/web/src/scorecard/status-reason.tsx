import { inPageWords } from "../lib/page-words.ts";
import { Notice } from "../ui/index.ts";
import type { Scorecard } from "./live-scorecard.ts";

/** What paused or ended a run, or what it waits for. */
export function StatusReason({ scorecard: { status, statusReason } }: { scorecard: Scorecard }) {
  return (
    statusReason && (
      <Notice tone={status === "FAILED" ? "fail" : "warn"}>{inPageWords(statusReason)}</Notice>
    )
  );
}
