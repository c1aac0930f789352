import { formatDelta, formatInterval, formatPValue, formatValue } from "@scorecast/core";
import { formatCount } from "../lib/format.ts";
import { setUrlState } from "../lib/use-url-state.ts";
import { Badge, IntervalBar, Table, Td, Th, Tr } from "../ui/index.ts";
import { type Comparison, conclusionOf, type Difference } from "./comparison.ts";

const reachOf = ({ delta, interval }: Difference) =>
  Math.max(...[delta, interval?.low, interval?.high].map((value) => Math.abs(value ?? 0)));

export function DifferenceTable(props: { comparison: Comparison; metric: string | null }) {
  const rows = [props.comparison.verdicts, ...props.comparison.metrics];
  // Differences in one unit share a scale, with zero in its middle.
  const reach = ({ unit }: Difference) =>
    1.1 * Math.max(...rows.filter((row) => row.unit === unit).map(reachOf)) || 1;
  return (
    <Table label="Differences">
      <thead>
        <tr>
          <Th>Metric</Th>
          <Th>Conclusion</Th>
          <Th numeric>Baseline</Th>
          <Th numeric>Candidate</Th>
          <Th numeric>Difference</Th>
          <Th colSpan={2}>95% interval</Th>
          <Th numeric>p</Th>
          <Th numeric>Improved</Th>
          <Th numeric>Regressed</Th>
          <Th numeric>Paired</Th>
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <Row
            key={row.metric ?? ""}
            row={row}
            reach={reach(row)}
            chosen={row.metric === props.metric}
          />
        ))}
      </tbody>
    </Table>
  );
}

function Row({ row, reach, chosen }: { row: Difference; reach: number; chosen: boolean }) {
  const { metric, unit, delta, interval, casesNeeded } = row;
  const { tone, words } = conclusionOf(row);
  return (
    <Tr selected={chosen}>
      <Td>
        <button
          type="button"
          aria-pressed={chosen}
          className="link block max-w-44 truncate @3xl:max-w-64"
          onClick={() => setUrlState({ metric, after: null })}
        >
          {metric ?? "Pass rate"}
        </button>
      </Td>
      <Td className="whitespace-nowrap">
        <Badge tone={tone}>{words}</Badge>
        {casesNeeded !== null && (
          <p className="py-0.5 text-muted text-xs">About {formatCount(casesNeeded)} cases needed</p>
        )}
      </Td>
      <Td numeric>{formatValue(row.baseline, unit)}</Td>
      <Td numeric>{formatValue(row.candidate, unit)}</Td>
      <Td numeric className="font-medium">
        {formatDelta(delta, unit)}
      </Td>
      <Td className="w-1/6 min-w-28">
        {delta !== null && (
          <IntervalBar
            value={delta}
            interval={interval}
            min={-reach}
            max={reach}
            mark={0}
            tone={tone}
          />
        )}
      </Td>
      <Td className="whitespace-nowrap text-muted text-xs tabular-nums">
        {formatInterval(interval, unit, formatDelta)}
      </Td>
      <Td numeric>{formatPValue(row.pValue)}</Td>
      <Td numeric>{formatCount(row.improved)}</Td>
      <Td numeric>{formatCount(row.regressed)}</Td>
      <Td numeric className="text-muted">
        {formatCount(row.paired)}
      </Td>
    </Tr>
  );
}
