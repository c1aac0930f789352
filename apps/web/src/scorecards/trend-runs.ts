import { graphql, type ResultOf } from "@scorecast/client";

export const TrendFields = graphql(`
  fragment TrendFields on Scorecard @_unmask {
    id name status origin createdAt gradingId
    stoppedEarly { reason }
    verdicts { passRate interval { low high } }
    plan { dataset { name version } }
  }
`);

/**
 * The completed runs of a name that have a pass rate, oldest first. Only those of one `series`
 * measure the same thing, so no line may join any others.
 */
export function runsOf(name: string, scorecards: readonly ResultOf<typeof TrendFields>[]) {
  return scorecards
    .flatMap((run) =>
      run.name === name && run.status === "COMPLETED" && run.verdicts.passRate !== null
        ? [
            {
              ...run,
              rate: run.verdicts.passRate,
              series: `${run.plan.dataset.name} ${run.gradingId}`,
            },
          ]
        : [],
    )
    .reverse();
}
export type Runs = ReturnType<typeof runsOf>;
