import { graphql, type ResultOf } from "@scorecast/client";
import { formatInterval, formatValue, unscoredInWords } from "@scorecast/core";
import { type Block, lines, list, type Span, table, toned } from "./blocks.ts";
import { inOrder, metricCells, metricName, metricTitles, verdictCells } from "./metric-rows.ts";
import { moment } from "./words.ts";

export const MonitorHead = graphql(`
  fragment MonitorHead on Monitor @_unmask {
    id version started versions cursor warnings notice spentTodayUsd budgetUsdPerDay
    firing { subject }
  }
`);

export const MonitorFigures = graphql(`
  fragment MonitorFigures on MonitorFigures @_unmask {
    seen sampled scored waiting coverage calls costUsd warnings
    unscored { budget backlog stopped deleted }
    verdicts { pass fail undecided passRate interval { low high } }
    metrics {
      metric kind unit parent measured skipped errored notApplicable passed
      mean passRate interval { low high } distribution { label count } mode
    }
    causes { status code reason metrics count }
  }
`);

type Head = ResultOf<typeof MonitorHead>;
type Figures = ResultOf<typeof MonitorFigures>;

interface Report extends Head, Figures {
  from: string | null;
  groups: { value: string; figures: Figures }[] | undefined;
  alerts: { message: string; at: string; endedAt: string | null }[];
}

const alertsShown = 5;

export function stateOf({ started, firing }: Head): Span {
  if (firing.length === 0) return started ? toned("good", "started") : toned("faint", "stopped");
  return toned("bad", `alert: ${firing.map(({ subject }) => subject?.toLowerCase()).join(", ")}`);
}

export function monitorReport(report: Report, attribute = ""): Block[] {
  const { seen, sampled, scored, waiting, verdicts, metrics, groups, budgetUsdPerDay } = report;
  const counts = [
    `${seen} seen, ${sampled} sampled, ${scored} scored`,
    ...(verdicts.undecided > 0 ? [`${verdicts.undecided} of them undecided`] : []),
    ...(waiting > 0 ? [`${waiting} waiting`] : []),
    ...unscoredInWords(report.unscored),
  ];
  const usd = (amount: number | null) => (amount === null ? "unknown" : formatValue(amount, "USD"));
  const budget =
    budgetUsdPerDay && `; today ${usd(report.spentTodayUsd)} of ${usd(budgetUsdPerDay)}`;
  const rows = [
    [toned("strong", "Traces"), ...verdictCells(report)],
    ...inOrder(metrics).map((each) => [metricName(each), ...metricCells(each.metric, metrics)]),
  ];
  const groupRows = groups?.map(({ value, figures }) => [
    value,
    String(figures.seen),
    String(figures.scored),
    formatValue(figures.verdicts.passRate, "RATIO"),
    formatInterval(figures.verdicts.interval, "RATIO"),
  ]);
  const groupTitles = [` ${attribute}`, ">Seen", ">Scored", ">Pass rate", ">95% interval"];
  return [
    lines(
      [toned("strong", `${report.id}@${report.version}`), "  ", stateOf(report)],
      [`${report.from ? `Since ${moment(report.from)}` : "In all"}: ${counts.join(", ")}`],
      [
        `Coverage ${formatValue(report.coverage, "RATIO")}; cost ${usd(report.costUsd)}${budget || ""}`,
      ],
    ),
    table(["", ...metricTitles], rows),
    ...(groupRows ? [table(groupTitles, groupRows)] : []),
    ...list(
      toned("warning", "Skips and errors"),
      report.causes.map(({ count, code, reason }) => ({
        spans: [`${count} × ${code}: ${reason}`],
      })),
    ),
    ...list(
      toned("warning", "Warnings"),
      [...report.warnings, ...(report.notice ? [report.notice] : [])].map((text) => ({
        spans: [text],
      })),
    ),
    ...list(
      toned("strong", "Alerts"),
      report.alerts.slice(0, alertsShown).map(({ at, endedAt, message }) => ({
        spans: [
          toned(endedAt ? "faint" : "bad", `${moment(at)} to ${endedAt ? moment(endedAt) : "now"}`),
          `  ${message}`,
        ],
      })),
    ),
  ];
}
