import { graphql } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import {
  ErrorNotice,
  IntervalBar,
  Notice,
  PlainTable,
  Section,
  TableSkeleton,
  Td,
  Tr,
} from "../ui/index.ts";
import { showCases } from "./cases/case-view.ts";
import type { Scorecard } from "./live-scorecard.ts";
import { useLiveQuery } from "./use-live-query.ts";

const first = 200;

const Flaky = graphql(`
  query Flaky($id: ID!, $first: Int) {
    scorecard(id: $id) { flakyCases(first: $first) { caseId pass fail } }
  }
`);

function Rate({ value }: { value: number | null }) {
  return (
    <div className="flex items-center gap-3 tabular-nums">
      <span className="w-12 text-right">{formatValue(value, "RATIO")}</span>
      <IntervalBar value={value} interval={{ low: 0, high: value ?? 0 }} className="flex-1" />
    </div>
  );
}

export function TrialsPanel({ scorecard }: { scorecard: Scorecard }) {
  const { data, error } = useLiveQuery(Flaky, { id: scorecard.id, first }, scorecard.cursor, 3000);
  const flaky = data?.scorecard?.flakyCases;
  return (
    <div className="space-y-5">
      <Section
        title="Reliability"
        description="pass@k is the chance that at least one of k trials passes; pass^k, that all k do."
      >
        <PlainTable label="Pass rates over k trials" columns={[["k", "w-12"], "pass@k", "pass^k"]}>
          {scorecard.trials.map(({ k, passAtK, passAllK }) => (
            <Tr key={k}>
              <Td>{k}</Td>
              <Td>
                <Rate value={passAtK} />
              </Td>
              <Td>
                <Rate value={passAllK} />
              </Td>
            </Tr>
          ))}
        </PlainTable>
      </Section>
      <Section
        title="Flaky cases"
        description={`Those with both passed and failed trials${flaky?.length === first ? `: the first ${first}` : ""}.`}
      >
        {!flaky && (error ? <ErrorNotice error={error} /> : <TableSkeleton rows={3} />)}
        {flaky?.length === 0 && <Notice>No case has both passed and failed.</Notice>}
        {flaky && flaky.length > 0 && (
          <PlainTable label="Flaky cases" columns={["Case", ">Passed", ">Failed"]}>
            {flaky.map(({ caseId, pass, fail }) => (
              <Tr key={caseId}>
                <Td>
                  <button
                    type="button"
                    className="link wrap-anywhere text-left"
                    onClick={() => showCases({}, { case: caseId })}
                  >
                    {caseId}
                  </button>
                </Td>
                <Td numeric>{pass}</Td>
                <Td numeric>{fail}</Td>
              </Tr>
            ))}
          </PlainTable>
        )}
      </Section>
    </div>
  );
}
