import { graphql, type ResultOf } from "@scorecast/client";
import { limits } from "@scorecast/core";
import { Scale } from "lucide-react";
import Link from "next/link";
import { useState } from "react";
import { countOf } from "../lib/format.ts";
import { refresh } from "../lib/refresh.ts";
import { href } from "../lib/use-url-state.ts";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import {
  Button,
  EmptyNote,
  EmptyState,
  ErrorNotice,
  Notice,
  Section,
  Table,
  TableSkeleton,
  Td,
  Th,
  Tr,
} from "../ui/index.ts";
import { ConfusionMatrix } from "./confusion-matrix.tsx";
import { CorrectionCard, useCorrection } from "./correction-card.tsx";
import { KappaCard, PeopleCard } from "./kappa-cards.tsx";
import { type Sitting, scopeOf } from "./review.ts";

const CalibrationQuery = graphql(`
  query ReviewCalibration($id: ID!, $metric: String!, $question: String, $first: Int!) {
    calibration(scorecardId: $id, metric: $metric, question: $question) {
      labelled unmeasured tied agreement kappa interval { low high }
      people { outputs agreement kappa interval { low high } } warnings
      classes confusion { label predicted count }
      disagreementCount
      disagreements(first: $first) {
        caseId trial label predicted
        result { taskPreview outputPreview scores { metric reason } }
      }
    }
  }
`);
export type Calibration = NonNullable<ResultOf<typeof CalibrationQuery>["calibration"]>;

export function CalibrationView(sitting: Sitting) {
  const scope = scopeOf(sitting);
  const { id, metric } = scope;
  const [first, setFirst] = useState(50);
  const { data, error } = useLiveQuery(CalibrationQuery, { ...scope, first }, sitting.version, 1);
  const { correction, error: uncorrected } = useCorrection(sitting);
  if (!data || error)
    return error ? <ErrorNotice error={error} retry={refresh} /> : <TableSkeleton />;
  const { calibration } = data;
  if (!calibration) {
    return (
      <EmptyState
        icon={Scale}
        title="No labels yet"
        command={`scorecast calibrate ${id} --metric ${metric} --labels labels.csv`}
      >
        Label some outputs, or import a table of labels, to see how far {metric} agrees with people.
      </EmptyState>
    );
  }
  const { disagreements, disagreementCount } = calibration;
  return (
    <div className="space-y-4">
      <ErrorNotice error={uncorrected} retry={refresh} />
      {calibration.warnings.length > 0 && (
        <Notice tone="warn">{calibration.warnings.join("\n")}</Notice>
      )}
      <div className="grid gap-4 @2xl:grid-cols-2">
        <KappaCard calibration={calibration} />
        <PeopleCard people={calibration.people} />
        <ConfusionMatrix {...calibration} />
        {correction && <CorrectionCard correction={correction} full />}
      </div>
      <Section title={countOf(disagreementCount, "disagreement")}>
        {disagreementCount === 0 ? (
          <EmptyNote>No score differs from its label.</EmptyNote>
        ) : (
          <Disagreements id={id} metric={metric} rows={disagreements} />
        )}
        {disagreements.length < disagreementCount && (
          <div className="flex items-center gap-3 text-muted text-xs">
            These are the first {disagreements.length}.
            {first < limits.pageRows ? (
              <Button size="sm" onClick={() => setFirst(limits.pageRows)}>
                Show more
              </Button>
            ) : (
              <code>scorecast calibrate --json lists them all.</code>
            )}
          </div>
        )}
      </Section>
    </div>
  );
}

function Disagreements(props: { id: string; metric: string; rows: Calibration["disagreements"] }) {
  const { id, metric } = props;
  return (
    <Table label="Disagreements">
      <thead>
        <tr>
          <Th>Case</Th>
          <Th>Labelled</Th>
          <Th>Scored</Th>
          <Th>Task and output</Th>
          <Th>The score's reason</Th>
        </tr>
      </thead>
      <tbody className="align-top [&_td]:py-2">
        {props.rows.map(({ caseId, trial, label, predicted, result }) => (
          <Tr key={`${trial} ${caseId}`}>
            <Td>
              <Link
                className="link block max-w-32 truncate"
                href={href("/scorecard", { id, case: caseId, trial })}
                prefetch={false}
              >
                {caseId}
              </Link>
            </Td>
            <Td className="font-medium">{label}</Td>
            <Td className="font-medium">{predicted}</Td>
            <Td className="wrap-anywhere w-1/2 min-w-56">
              <p className="line-clamp-1 text-muted">{result?.taskPreview}</p>
              <p className="line-clamp-2">{result?.outputPreview}</p>
            </Td>
            <Td className="wrap-anywhere w-1/3 min-w-48 text-muted">
              <p className="line-clamp-3">
                {result?.scores.find((score) => score.metric === metric)?.reason}
              </p>
            </Td>
          </Tr>
        ))}
      </tbody>
    </Table>
  );
}
