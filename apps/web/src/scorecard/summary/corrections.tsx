import { graphql } from "@scorecast/client";
import Link from "next/link";
import { useQuery } from "urql";
import { href } from "../../lib/use-url-state.ts";
import type { Scorecard } from "../live-scorecard.ts";
import { CorrectedRate, type Correction, CorrectionFields } from "./corrected-rate.tsx";

const Corrections = graphql(
  `query Corrections($id: ID!) { scorecard(id: $id) { corrections { ...CorrectionFields } } }`,
  [CorrectionFields],
);

export function useCorrections({ id, status }: Scorecard) {
  const [{ data, error }] = useQuery({
    query: Corrections,
    variables: { id },
    pause: status !== "COMPLETED",
  });
  return { corrections: data?.scorecard?.corrections ?? [], error };
}

export function MetricCorrection({ id, correction }: { id: string; correction: Correction }) {
  const { metric } = correction;
  return (
    <div className="space-y-1.5 border-t pt-2">
      <Link
        className="link font-medium"
        href={href("/review", { id, metric, tab: "sample" })}
        prefetch={false}
      >
        Corrected rate of {metric}
      </Link>
      <CorrectedRate correction={correction} />
    </div>
  );
}
