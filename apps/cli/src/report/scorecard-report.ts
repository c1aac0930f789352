import type { ScorecardSummary } from "@scorecast/client";
import { casesIn, countOf, formatInterval, formatValue, outputTail } from "@scorecast/core";
import { type Block, lines, list, type Span, table, toned } from "./blocks.ts";
import { inOrder, metricCells, metricName, metricTitles, verdictCells } from "./metric-rows.ts";
import { shorten } from "./printable.ts";
import { pinned } from "./words.ts";

export interface FailedCase {
  caseId: string;
  trial: number;
  expectedPreview: string | null;
  outputPreview: string | null;
  scores: { metric: string; pass: boolean | null; reason: string | null }[];
}

const causesShown = 10;

function heading(scorecard: ScorecardSummary): Span[][] {
  const { id, name, status, statusReason, progress, plan, startedAt, finishedAt } = scorecard;
  const { stoppedEarly } = scorecard;
  const took =
    startedAt && finishedAt
      ? ` in ${formatValue((Date.parse(finishedAt) - Date.parse(startedAt)) / 1000, "SECONDS")}`
      : "";
  const state =
    status === "COMPLETED"
      ? toned("good", `completed${took}`)
      : toned("warning", `${status.toLowerCase()}, ${progress.settled}/${progress.total} settled`);
  const size = countOf(casesIn(progress.total, plan.trials), "case");
  const parts = [
    id,
    `${pinned(plan.dataset)}, ${size}${plan.trials > 1 ? ` × ${plan.trials} trials` : ""}`,
    plan.harness && pinned(plan.harness),
    plan.model && pinned(plan.model),
    plan.seed !== null && `seed ${plan.seed}`,
  ];
  return [
    [toned("strong", name), " · ", state],
    [toned("faint", parts.filter(Boolean).join(" · "))],
    ...(statusReason ? [[toned("warning", statusReason)]] : []),
    ...(stoppedEarly ? [[stoppedEarly.reason], [`To run the rest: scorecast retry ${id}`]] : []),
  ];
}

function passRate({ verdicts }: ScorecardSummary): Span[] {
  const { pass, fail, undecided, passRate, interval } = verdicts;
  return [
    toned(
      "strong",
      passRate === null ? "No pass rate" : `Pass rate ${formatValue(passRate, "RATIO")}`,
    ),
    interval ? ` (95% interval ${formatInterval(interval, "RATIO")})` : "",
    `: ${pass} passed, ${fail} failed, `,
    undecided > 0 ? toned("warning", `${undecided} undecided`) : "0 undecided",
  ];
}

function pairwise({ metrics, plan }: ScorecardSummary): Span[][] {
  return metrics.flatMap(({ metric, pairwise, measured, mean, interval }) => {
    if (!pairwise || measured === 0) return [];
    const { wins, ties, losses, orderChanged } = pairwise;
    const other = plan.against?.name ?? "the other outputs";
    return [
      [
        toned("strong", `Win rate ${formatValue(mean, "RATIO")}`),
        interval ? ` (95% interval ${formatInterval(interval, "RATIO")})` : "",
        ` by ${metric} against ${other}: ${wins} won, ${ties} tied, ${losses} lost.`,
        ` The order changed the answer in ${orderChanged} of ${measured}.`,
      ],
    ];
  });
}

function usage({ usage }: ScorecardSummary): Span[][] {
  const { judgeCalls, cacheHits, judgeCostUsd, harnessCostUsd, userCalls, userCostUsd } = usage;
  const cost = (usd: number | null) => (usd === null ? "cost unknown" : formatValue(usd, "USD"));
  const parts = [
    judgeCalls + cacheHits > 0 &&
      `Judges: ${countOf(judgeCalls, "call")}, ${cacheHits} from the cache, ${cost(judgeCostUsd)}`,
    harnessCostUsd && `Harness: ${formatValue(harnessCostUsd, "USD")}`,
    usage.reusedOutputs > 0 && `${countOf(usage.reusedOutputs, "output")} reused`,
    userCalls > 0 && `Simulated user: ${countOf(userCalls, "call")}, ${cost(userCostUsd)}`,
  ].filter(Boolean);
  return parts.length > 0 ? [[toned("faint", parts.join(" · "))]] : [];
}

/** A reason's first line, and the end of the log that follows it. */
function gist(reason: string): string {
  const [first = "", ...log] = reason.split("\n");
  const end = outputTail(log.join(" ").replace(/\s+/g, " "), 240);
  return shorten(`${shorten(first, 240)} ${end}`.trim(), 500);
}

function failedCases(scorecard: ScorecardSummary, failed: readonly FailedCase[], of: string) {
  const { verdicts, plan, metrics } = scorecard;
  const criteria = new Set(metrics.filter(({ parent }) => parent).map(({ metric }) => metric));
  const some = failed.length < verdicts.fail ? ` (first ${failed.length} of ${verdicts.fail})` : "";
  return list(
    toned("strong", `Failed cases${of}${some}`),
    failed.map(({ caseId, trial, expectedPreview, outputPreview, scores }) => {
      const failing = scores.filter(({ metric, pass }) => pass === false && !criteria.has(metric));
      const names = failing.map(({ metric }) => metric);
      // With no expected answer to set beside the output, only the reason says what went wrong.
      const reason = !expectedPreview && (failing[0] ?? scores[0])?.reason;
      const texts = Object.entries({ "expected:": expectedPreview, "output:  ": outputPreview });
      return {
        spans: [
          shorten(caseId, 60) + (plan.trials > 1 ? `, trial ${trial}` : ""),
          toned("faint", ` · ${names.join(", ") || "the harness failed"}`),
        ],
        details: [
          ...texts.flatMap(([label, text]) => (text ? `${label} ${shorten(text, 84)}` : [])),
          ...(reason ? [`reason:   ${gist(reason)}`] : []),
        ],
      };
    }),
  );
}

function causes({ causes, measuredNothing }: ScorecardSummary, of: string): Block[] {
  const more = causes.length - causesShown;
  return list(toned("strong", `Not measured${of}`), [
    ...causes.slice(0, causesShown).map(({ status, code, reason, metrics, count }) => ({
      spans: [
        toned(status === "ERROR" ? "bad" : "warning", code),
        ` × ${count} · ${metrics.join(", ")}`,
      ],
      details: [shorten(reason, 600)],
    })),
    ...(more > 0 ? [{ spans: [`and ${countOf(more, "more cause")}`] }] : []),
    ...measuredNothing.map((name) => ({ spans: [toned("bad", `${name} measured nothing.`)] })),
  ]);
}

function gate({ gate }: ScorecardSummary, of: string): Block[] {
  if (!gate) return [];
  const title = gate.passed ? toned("good", `Gate${of} passed`) : toned("bad", `Gate${of} failed`);
  const items = gate.checks.map(({ passed, message }) => ({
    spans: [passed ? toned("good", "✓") : toned("bad", "✗"), ` ${message}`],
  }));
  return [{ kind: "list", title, items }];
}

function warnings({ warnings }: ScorecardSummary, of: string): Block[] {
  const items = warnings.map((warning) => ({ spans: [toned("warning", warning)] }));
  return list(toned("strong", `Warnings${of}`), items);
}

/** What follows the table of metrics. `of` names the scorecard when there are several. */
function details(scorecard: ScorecardSummary, failed: readonly FailedCase[], of = ""): Block[] {
  const distributions = scorecard.metrics.flatMap(({ metric, distribution }) => {
    const counts = distribution?.map(({ label, count }) => `${shorten(label, 30)} ${count}`);
    return counts?.length ? [{ spans: [`${metric}: ${shorten(counts.join(", "), 300)}`] }] : [];
  });
  const trials = scorecard.trials.map(({ k, passAtK, passAllK }) => [
    String(k),
    formatValue(passAtK, "RATIO"),
    formatValue(passAllK, "RATIO"),
  ]);
  return [
    ...list(toned("strong", `Labels${of}`), distributions),
    ...(trials.length > 1 ? [table([`>k${of}`, ">pass@k", ">pass^k"], trials)] : []),
    ...failedCases(scorecard, failed, of),
    ...causes(scorecard, of),
    ...warnings(scorecard, of),
    ...gate(scorecard, of),
  ];
}

export function scorecardReport(scorecard: ScorecardSummary, failed: FailedCase[] = []): Block[] {
  const { metrics } = scorecard;
  const rows = inOrder(metrics).map((each) => [
    metricName(each),
    ...metricCells(each.metric, metrics),
  ]);
  return [
    lines(...heading(scorecard)),
    lines(passRate(scorecard), ...pairwise(scorecard), ...usage(scorecard)),
    table(["Metric", ...metricTitles], rows),
    ...details(scorecard, failed),
  ];
}

/** The scorecards of several harnesses or models, as one table with a row of each per metric. */
export function combinedReport(entries: { label: string; scorecard: ScorecardSummary }[]): Block[] {
  const group = (title: Span, cells: (scorecard: ScorecardSummary) => Span[]) =>
    entries.map(({ label, scorecard }, index) => [index ? "" : title, label, ...cells(scorecard)]);
  const metrics = inOrder(entries.flatMap(({ scorecard }) => scorecard.metrics));
  const rows = [
    ...group(toned("strong", "Pass rate"), verdictCells),
    ...metrics.flatMap((each) =>
      group(metricName(each), (scorecard) => metricCells(each.metric, scorecard.metrics)),
    ),
  ];
  return [
    ...entries.map(({ scorecard }) =>
      lines(
        ...heading(scorecard),
        passRate(scorecard),
        ...pairwise(scorecard),
        ...usage(scorecard),
      ),
    ),
    table(["Metric", "Run", ...metricTitles], rows),
    ...entries.flatMap(({ label, scorecard }) => details(scorecard, [], ` of ${label}`)),
  ];
}
