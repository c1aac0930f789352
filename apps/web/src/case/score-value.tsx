import { formatValue, type MetricKind, type MetricUnit } from "@scorecast/core";
import { Check, CircleSlash, TriangleAlert, X } from "lucide-react";

export interface MetricLook {
  metric: string;
  kind: MetricKind;
  unit: MetricUnit;
}

interface ShownScore {
  status: "MEASURED" | "SKIPPED" | "ERROR";
  code: string | null;
  value: number | null;
  pass: boolean | null;
  label: string | null;
}

const line = "inline-flex max-w-full items-center gap-1 align-middle tabular-nums";

/** One score in a few characters. One that was not measured never shows a number. */
export function ScoreValue({ score, look }: { score: ShownScore; look?: MetricLook }) {
  if (score.status === "ERROR") {
    return (
      <span className={`${line} text-warn`}>
        Error <TriangleAlert />
      </span>
    );
  }
  if (score.status === "SKIPPED") {
    const word = score.code === "NOT_APPLICABLE" ? "N/A" : "Skipped";
    return (
      <span className={`${line} text-muted`}>
        {word} <CircleSlash />
      </span>
    );
  }
  const figure =
    score.label ??
    (look?.kind === "PASS_FAIL" ? null : formatValue(score.value, look?.unit ?? "RATIO"));
  return (
    <span className={line}>
      <span className="truncate">{figure}</span>
      {score.pass === true && <Check role="img" aria-label="passed" className="text-pass" />}
      {score.pass === false && <X role="img" aria-label="failed" className="text-fail" />}
    </span>
  );
}
