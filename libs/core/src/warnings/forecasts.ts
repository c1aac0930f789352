import { sentinelLine } from "../harness/observation.ts";
import type { Plan } from "../plan.ts";
import type { PinnedHarness, PinnedScorer } from "../scorers/pinned.ts";
import type { RunSpec } from "../specs/run.ts";
import { readsSentinel, remedies } from "./findings.ts";
import { judgesByContext, mayUseOwnContext } from "./templates.ts";

/**
 * For a dry run: the findings that the run may well come to. They are not stored, since a scorecard
 * says whether they came true. `program` is a command harness's arguments and the files they name.
 */
export function forecasts(
  { harness, metrics }: Plan,
  scorers: readonly PinnedScorer[],
  { required, gate }: Pick<RunSpec, "required" | "gate">,
  known: { hasContext: boolean; program: readonly string[] },
): string[] {
  const warnings: string[] = [];
  // Whoever gives `required`, even an empty one, or gates on the judge has thought of this.
  if (!required && metrics.some(({ authority }) => authority === "ground-truth")) {
    for (const { metric, authority } of metrics) {
      if (authority === "judge" && !gate?.metrics?.[metric])
        warnings.push(
          `Cases can pass although ${metric} fails them. ${remedies.overruled(metric)}`,
        );
    }
  }
  if (!harness) return warnings;

  if (known.hasContext && mayUseOwnContext(harness) && !canReturnContext(harness)) {
    for (const { metric } of scorers.filter(judgesByContext)) {
      warnings.push(
        `${metric} will judge against the dataset's context, because the harness "${harness.name}" returns none. ${remedies.borrowedContext}`,
      );
    }
  }
  if (!readsSentinel(harness) && known.program.some((text) => text.includes(sentinelLine))) {
    warnings.push(
      `The harness "${harness.name}" seems to print the sentinel line ${sentinelLine}, which its delivery does not read. ${remedies.unreadSentinel}`,
    );
  }
  return warnings;
}

function canReturnContext({ content }: PinnedHarness): boolean {
  if (content.kind === "model") return false;
  const { delivery = "reference", target } = content;
  return delivery !== "reference" || target !== undefined || "contextPath" in content;
}
