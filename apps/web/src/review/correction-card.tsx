import { graphql } from "@scorecast/client";
import {
  CorrectedRate,
  type Correction,
  CorrectionFields,
  written,
} from "../scorecard/summary/corrected-rate.tsx";
import { useLiveQuery } from "../scorecard/use-live-query.ts";
import { Card, Facts } from "../ui/index.ts";
import { type Sitting, scopeOf } from "./review.ts";

const CorrectionQuery = graphql(
  `query ReviewCorrection($id: ID!, $metric: String!, $question: String) {
    scorecard(id: $id) { correction(metric: $metric, question: $question) { ...CorrectionFields } }
  }`,
  [CorrectionFields],
);

export function useCorrection(sitting: Sitting) {
  const { data, error } = useLiveQuery(CorrectionQuery, scopeOf(sitting), sitting.version, 1);
  return { correction: data?.scorecard?.correction, error };
}

export function CorrectionCard({ correction, full }: { correction: Correction; full?: boolean }) {
  const { corrected } = correction;
  return (
    <Card role="group" aria-label="Corrected rate" className="space-y-2">
      <h2 className="font-semibold">Corrected rate</h2>
      <CorrectedRate correction={correction} />
      {full && corrected && (
        <Facts
          facts={[
            ["The labels alone", written(corrected.labelsAlone)],
            ["Sensitivity", written(corrected.sensitivity) ?? "People passed none"],
            ["Specificity", written(corrected.specificity) ?? "People failed none"],
          ]}
        />
      )}
    </Card>
  );
}
