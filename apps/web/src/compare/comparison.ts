import { graphql, type ResultOf } from "@scorecast/client";
import { Difference as DifferenceFields } from "@scorecast/client/operations/decisions";
import { Equal, TrendingDown, TrendingUp } from "lucide-react";

const TrialFields = graphql(`
  fragment ComparedTrial on CaseResult @_unmask {
    id scorecardId caseId trial task expected output verdict
    scores { metric status value pass label code reason }
  }
`);

// One query for the figures and the pairs, as the server pairs all cases for either.
export const ComparisonQuery = graphql(
  `query Comparison(
    $baseline: ID!, $candidate: ID!, $change: CaseChange, $metric: String, $after: String
  ) {
    scorecard(id: $candidate) { metrics { metric kind unit } }
    scorecardComparison(baselineId: $baseline, candidateId: $candidate) {
      cases paired unpaired warnings
      verdicts { ...Difference }
      metrics { ...Difference }
      pairs(change: $change, metric: $metric, first: 10, after: $after) {
        nodes { change baseline { ...ComparedTrial } candidate { ...ComparedTrial } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`,
  [DifferenceFields, TrialFields],
);

export type Comparison = NonNullable<ResultOf<typeof ComparisonQuery>["scorecardComparison"]>;
export type Difference = ResultOf<typeof DifferenceFields>;
export type Pair = Comparison["pairs"]["nodes"][number];
export type Trial = ResultOf<typeof TrialFields>;

export const changes = { regressed: "REGRESSED", improved: "IMPROVED", all: null } as const;
export type Shown = keyof typeof changes;

const level = { tone: "neutral", icon: Equal } as const;

export const conclusions = {
  BETTER: { tone: "pass", icon: TrendingUp, words: "Better", headline: "The candidate is better" },
  WORSE: { tone: "fail", icon: TrendingDown, words: "Worse", headline: "The candidate is worse" },
  UNCLEAR: { ...level, words: "No clear difference", headline: "The change may be chance" },
} as const;

export function conclusionOf({
  conclusion,
  pValue,
  improved,
  regressed,
}: Pick<Difference, "conclusion" | "pValue" | "improved" | "regressed">) {
  if (pValue === null)
    return { ...level, words: "Not compared", headline: "No verdicts to compare" };
  if (improved + regressed === 0)
    return { ...level, words: "No difference", headline: "The verdicts are the same" };
  return conclusions[conclusion];
}
