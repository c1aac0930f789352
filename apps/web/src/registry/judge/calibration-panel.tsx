import { graphql } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { useQuery } from "urql";
import { formatCount } from "../../lib/format.ts";
import { refresh } from "../../lib/refresh.ts";
import {
  EmptyNote,
  ErrorNotice,
  IntervalBar,
  Notice,
  PlainTable,
  Section,
  TableSkeleton,
  Td,
  Tr,
} from "../../ui/index.ts";
import type { Entry } from "../entry/use-entry.ts";
import { ProtectedTags } from "./protected-tags.tsx";

const Calibrations = graphql(`
  query JudgeCalibrations($name: String!) {
    registryEntry(kind: JUDGE, name: $name) {
      versions {
        version
        ... on JudgeVersion {
          calibrations {
            dataset
            calibration { metric question labelled agreement kappa interval { low high } people { kappa } warnings }
          }
        }
      }
    }
  }
`);

export function CalibrationPanel({ entry }: { entry: Entry }) {
  return (
    <div className="space-y-6">
      <Section
        level={3}
        title="Agreement with people"
        description="Cohen's kappa against their labels: 1 is full agreement, 0 is what chance gives."
      >
        <KappaTable name={entry.name} />
      </Section>
      <ProtectedTags entry={entry} />
    </div>
  );
}

function KappaTable({ name }: { name: string }) {
  const [{ data, error }] = useQuery({ query: Calibrations, variables: { name } });
  if (error) return <ErrorNotice error={error} retry={refresh} />;
  if (!data) return <TableSkeleton rows={2} />;
  const versions = (data.registryEntry?.versions ?? []).map((item) => ({
    version: item.version,
    calibrations: "calibrations" in item ? item.calibrations : [],
  }));
  if (versions.every(({ calibrations }) => calibrations.length === 0)) {
    return (
      <EmptyNote>
        Nobody has labelled an output that this judge scored. Open one of its scorecards and choose
        Review.
      </EmptyNote>
    );
  }
  const warnings = versions.flatMap(({ version, calibrations }) =>
    calibrations.flatMap(({ dataset, calibration: { metric, warnings } }) =>
      warnings.map((warning) => `${metric} ${version} on ${dataset}: ${warning}`),
    ),
  );
  return (
    <>
      {warnings.length > 0 && <Notice tone="warn">{warnings.join("\n")}</Notice>}
      <PlainTable
        label="Kappa by version"
        className="whitespace-nowrap"
        columns={[
          "Version",
          ">Kappa",
          "95% interval",
          ">Between people",
          ">Agreement",
          ">Labels",
          "Dataset",
          "Question",
        ]}
      >
        {versions.flatMap(({ version, calibrations }) =>
          calibrations.length === 0 ? (
            <Tr key={version}>
              <Td className="font-medium tabular-nums">{version}</Td>
              <Td colSpan={7} className="text-muted">
                It has scored no labelled output. Re-score a reviewed scorecard with it.
              </Td>
            </Tr>
          ) : (
            calibrations.map(({ dataset, calibration }) => {
              const { metric, question, kappa, interval, agreement, labelled, people } =
                calibration;
              return (
                <Tr key={`${version} ${dataset} ${metric}`}>
                  <Td className="font-medium tabular-nums">{version}</Td>
                  <Td numeric className="font-medium">
                    {kappa?.toFixed(3) ?? "Undefined"}
                  </Td>
                  <Td>
                    {interval && (
                      <div className="flex items-center gap-3 text-muted tabular-nums">
                        <IntervalBar
                          value={kappa}
                          interval={interval}
                          min={-1}
                          mark={0}
                          className="w-28 @max-2xl:hidden"
                        />
                        {interval.low.toFixed(2)} to {interval.high.toFixed(2)}
                      </div>
                    )}
                  </Td>
                  <Td numeric>{people?.kappa?.toFixed(3)}</Td>
                  <Td numeric>{formatValue(agreement, "RATIO")}</Td>
                  <Td numeric>{formatCount(labelled)}</Td>
                  <Td className="text-muted">{dataset}</Td>
                  <Td className="text-muted">{question}</Td>
                </Tr>
              );
            })
          ),
        )}
      </PlainTable>
    </>
  );
}
