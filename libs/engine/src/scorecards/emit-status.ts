import { formatInterval, formatValue, type VerdictSummary } from "@scorecast/core";
import {
  type Db,
  findScorecard,
  isEventWanted,
  type RunState,
  type ScorecardRow,
} from "@scorecast/store";
import { emitEvent } from "../webhooks/emit-event.ts";
import { stoppedEarlyOf } from "./early-stop.ts";
import { summaryOf, warningsOf } from "./queries.ts";

/** Tells webhooks of a run that has just been saved as paused or ended. Its gate is added later. */
export async function emitStatus(tx: Db, { workspaceId, id, status }: RunState): Promise<void> {
  const type = status === "PAUSED" ? "scorecard.paused" : "scorecard.finished";
  if (!(await isEventWanted(tx, workspaceId, type))) return;
  const scorecard = await findScorecard(tx, workspaceId, id);
  if (!scorecard) return;
  const { name, statusReason, total, settled, metadata } = scorecard;
  const { verdicts, metrics } = summaryOf(scorecard);
  const warnings = warningsOf(scorecard);
  await emitEvent(tx, workspaceId, {
    type,
    text: [headline(scorecard), passRate(verdicts), ...warnings.map((w) => `Warning: ${w}`)].join(
      "\n",
    ),
    path: `/scorecard?id=${id}`,
    data: {
      id,
      name,
      status,
      statusReason,
      stoppedEarly: stoppedEarlyOf(scorecard),
      total,
      settled,
      verdicts,
      metrics,
      warnings,
      metadata,
      ...(status !== "PAUSED" && { gated: scorecard.gate !== null }),
    },
  });
}

function headline({ name, status, statusReason, settled, total }: ScorecardRow): string {
  const early = settled < total ? ` early, at ${settled} of ${total}` : "";
  if (status === "COMPLETED") return `The scorecard "${name}" completed${early}.`;
  const became = { PAUSED: "is paused", CANCELLED: "was cancelled" }[status as string] ?? "failed";
  return `The scorecard "${name}" ${became} at ${settled} of ${total}. ${statusReason ?? ""}`.trim();
}

function passRate({ pass, fail, undecided, passRate, interval }: VerdictSummary): string {
  const counts = `${pass} passed, ${fail} failed, ${undecided} undecided`;
  if (passRate === null) return `No pass rate: ${counts}.`;
  return `Pass rate ${formatValue(passRate, "RATIO")} (${formatInterval(interval, "RATIO")}): ${counts}.`;
}
