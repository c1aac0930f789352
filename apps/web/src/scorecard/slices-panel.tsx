import { graphql } from "@scorecast/client";
import { formatInterval, formatValue } from "@scorecast/core";
import { Layers } from "lucide-react";
import { useState } from "react";
import { countOf, formatCount } from "../lib/format.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import {
  Button,
  EmptyState,
  ErrorNotice,
  IntervalBar,
  Select,
  Table,
  TableSkeleton,
  Td,
  Th,
  Tr,
} from "../ui/index.ts";
import { showCases } from "./cases/case-view.ts";
import { MetricFields, type Scorecard } from "./live-scorecard.ts";
import { coverage, headline, mainMetrics } from "./summary/metric-figures.ts";
import { useLiveQuery } from "./use-live-query.ts";

const SliceFields = graphql(`query SliceFields($id: ID!) { scorecard(id: $id) { sliceFields } }`);

const Slices = graphql(
  `query Slices($id: ID!, $by: String!) {
    scorecard(id: $id) {
      slices(by: $by) {
        value cases
        verdicts { pass fail undecided passRate interval { low high } }
        metrics { ...MetricFields }
      }
    }
  }`,
  [MetricFields],
);

export function SlicesPanel({ scorecard }: { scorecard: Scorecard }) {
  const [params, setParams] = useUrlState();
  // A script's scores turn out to be labels only as they arrive.
  const version = [scorecard.status, ...scorecard.metrics.map(({ kind }) => kind)].join();
  const { data, error } = useLiveQuery(SliceFields, { id: scorecard.id }, version, 1000);
  const fields = data?.scorecard?.sliceFields;
  if (!fields) return error ? <ErrorNotice error={error} /> : <TableSkeleton />;
  const by = fields.find((field) => field === params.get("by")) ?? fields[0];
  if (by === undefined) {
    return (
      <EmptyState icon={Layers} title="Nothing to slice by">
        Give the dataset's cases tags or metadata, such as a topic or a language, to see every
        figure for each group. Extra columns of an uploaded table become metadata. A judge that
        gives labels groups the cases too.
      </EmptyState>
    );
  }
  return (
    <div className="space-y-2">
      <Select
        aria-label="Slice by"
        className="w-64"
        value={by}
        onChange={(e) => setParams({ by: e.target.value })}
      >
        {fields.map((field) => (
          <option key={field} value={field}>
            By {field}
          </option>
        ))}
      </Select>
      <SliceTable key={by} scorecard={scorecard} by={by} />
    </div>
  );
}

function SliceTable({ scorecard, by }: { scorecard: Scorecard; by: string }) {
  const { data, error } = useLiveQuery(Slices, { id: scorecard.id, by }, scorecard.cursor, 3000);
  const [shown, setShown] = useState(100);
  const slices = data?.scorecard?.slices;
  if (!slices) return error ? <ErrorNotice error={error} /> : <TableSkeleton />;
  const names = mainMetrics(scorecard.metrics).map(({ metric }) => metric);
  const undecided = scorecard.verdicts.undecided > 0;
  const field = by.replace(/^(metadata|label)\./, "");
  function show(value: string) {
    if (by.startsWith("label.")) showCases({ metric: field, label: value });
    else showCases(by === "tag" ? { tag: value } : { metadataField: field, metadataValue: value });
  }
  return (
    <>
      <Table label="Slices">
        <thead>
          <tr>
            <Th>{field}</Th>
            <Th numeric>Cases</Th>
            <Th numeric hidden={!undecided}>
              Undecided
            </Th>
            <Th numeric>Pass rate</Th>
            <Th colSpan={2}>95% interval</Th>
            {names.map((name) => (
              <Th key={name} numeric>
                {name}
              </Th>
            ))}
          </tr>
        </thead>
        <tbody>
          {slices.slice(0, shown).map(({ value, cases, verdicts, metrics }) => (
            <Tr key={value}>
              <Td>
                <button
                  type="button"
                  className="link block max-w-56 truncate"
                  onClick={() => show(value)}
                >
                  {value || "(empty)"}
                </button>
              </Td>
              <Td numeric>{formatCount(cases)}</Td>
              <Td numeric hidden={!undecided} className="text-muted">
                {formatCount(verdicts.undecided)}
              </Td>
              <Td numeric className="font-medium">
                {formatValue(verdicts.passRate, "RATIO")}
              </Td>
              <Td className="w-1/5 min-w-28">
                <IntervalBar
                  value={verdicts.passRate}
                  interval={verdicts.interval}
                  mark={scorecard.verdicts.passRate ?? undefined}
                />
              </Td>
              <Td className="whitespace-nowrap text-muted text-xs tabular-nums">
                {verdicts.interval && formatInterval(verdicts.interval, "RATIO")}
              </Td>
              {names.map((name) => {
                const metric = metrics.find((summary) => summary.metric === name);
                return (
                  <Td key={name} numeric title={metric && coverage(metric)}>
                    {metric && headline(metric)}
                    {metric && metric.skipped + metric.errored > 0 && (
                      <span className="text-muted text-xs"> of {formatCount(metric.measured)}</span>
                    )}
                  </Td>
                );
              })}
            </Tr>
          ))}
        </tbody>
      </Table>
      {slices.length > shown && (
        <Button onClick={() => setShown(shown + 100)}>
          Show more ({countOf(slices.length - shown, "slice")} left)
        </Button>
      )}
      <p className="text-muted text-xs">
        The thin grey line is the pass rate of the whole scorecard.
        {by.startsWith("label.") && " A trial that got no label is in no row."}
      </p>
    </>
  );
}
