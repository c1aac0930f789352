import { formatInterval, formatValue, noValue } from "@scorecast/core";
import { formatCount } from "../lib/format.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { headline, mainMetrics } from "../scorecard/summary/metric-figures.ts";
import { Card, Section, Select, Table, Td, Th, Tr } from "../ui/index.ts";
import { inBrackets, passRates } from "./charts.tsx";
import { TimeChart } from "./time-chart.tsx";
import type { Monitor, Window } from "./use-monitor.ts";

const colours = [
  "light-dark(#4353d9, #97a3ff)",
  "light-dark(#c2610a, #f0a35c)",
  "light-dark(#0b8578, #4fd1c1)",
  "light-dark(#a83a9e, #e58fdc)",
  "light-dark(#6b7a12, #bccb5a)",
  "light-dark(#5a6272, #9ba3b3)",
];

export function SplitPanel({
  monitor,
  window,
  by,
}: {
  monitor: Monitor;
  window: Window;
  by: string;
}) {
  const { groups = [], lines = [] } = window;
  // By name, so that a line keeps its colour when another becomes the busier one.
  const drawn = lines.map(({ value }) => value).sort();
  const colourOf = (value: string) => colours[drawn.indexOf(value)] ?? "transparent";
  const metrics = mainMetrics(window.figures.metrics).map(({ metric }) => metric);
  const choice = monitor.splitBy.length > 1 && (
    <Select
      aria-label="Split by"
      className="w-56"
      value={by}
      options={monitor.splitBy}
      onChange={({ target }) => setUrlState({ by: target.value })}
    />
  );
  if (groups.every(({ value }) => value === noValue)) {
    const note =
      "No trace in this range has that attribute. The monitor's “Split by” names others.";
    return (
      <Section title={`By ${by}`} description={note} actions={choice}>
        {null}
      </Section>
    );
  }
  return (
    <Section title={`By ${by}`} actions={choice}>
      <div className="grid @5xl:grid-cols-[2fr_3fr] items-start gap-3">
        <Card className="py-3">
          <TimeChart
            label={`The pass rate over time, by ${by}`}
            frame={window}
            unit="RATIO"
            limit={monitor.minPassRate}
            series={lines.map(({ value, points }) => ({
              name: value,
              colour: colourOf(value),
              data: passRates(points),
            }))}
            className="h-44"
          />
        </Card>
        <div className="min-w-0 *:max-h-96">
          <Table label={`Figures by ${by}`}>
            <thead>
              <tr>
                <Th>Value</Th>
                {["Seen", "Scored", "Coverage", "Pass rate", "95% interval", ...metrics].map(
                  (title) => (
                    <Th key={title} numeric>
                      {title}
                    </Th>
                  ),
                )}
              </tr>
            </thead>
            <tbody>
              {groups.map(({ value, figures }) => (
                <Tr key={value}>
                  <Td className="max-w-56 truncate font-medium" title={value}>
                    <span
                      className="mr-2 inline-block size-2 rounded-full"
                      style={{ background: colourOf(value) }}
                    />
                    {value}
                  </Td>
                  <Td numeric>{formatCount(figures.seen)}</Td>
                  <Td numeric>{formatCount(figures.scored)}</Td>
                  <Td numeric>{formatValue(figures.coverage, "RATIO")}</Td>
                  <Td numeric className="font-medium">
                    {formatValue(figures.verdicts.passRate, "RATIO")}
                  </Td>
                  <Td numeric className="text-muted">
                    {formatInterval(figures.verdicts.interval, "RATIO")}
                  </Td>
                  {metrics.map((name) => {
                    const own = figures.metrics.find(({ metric }) => metric === name);
                    const title =
                      own && `${own.measured} measured${inBrackets(own.interval, own.unit)}`;
                    return (
                      <Td key={name} numeric title={title}>
                        {own ? headline(own) : formatValue(null, "NUMBER")}
                      </Td>
                    );
                  })}
                </Tr>
              ))}
            </tbody>
          </Table>
        </div>
      </div>
    </Section>
  );
}
