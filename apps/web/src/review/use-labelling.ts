import { graphql, ProblemFields, type ResultOf, unwrap } from "@scorecast/client";
import { pairwiseQuestion } from "@scorecast/core";
import { useEffect } from "react";
import { useQuery } from "urql";
import { useAction } from "../lib/use-action.ts";
import { useUrlState } from "../lib/use-url-state.ts";
import type { Sitting } from "./review.ts";

// It asks for no score and no verdict: the person must not see the judge's answer first.
const Output = graphql(`
  query OutputToLabel($id: ID!, $skip: Int!) {
    scorecard(id: $id) {
      results(first: 1, skip: $skip) {
        nodes {
          id caseId trial task expected output againstOutput context trace snapshot
          labels { question author label }
        }
      }
    }
  }
`);
export type Output = NonNullable<ResultOf<typeof Output>["scorecard"]>["results"]["nodes"][number];

const Progress = graphql(`
  query LabelProgress($id: ID!, $question: String!, $author: String!) {
    scorecard(id: $id) { labelProgress(question: $question, author: $author) { labelled firstOpen } }
  }
`);

const SetLabels = graphql(
  `mutation SetLabels($input: LabelsSetInput!) {
    labelsSet(input: $input) { __typename ...ProblemFields }
  }`,
  [ProblemFields],
);

/** Steps through a scorecard's outputs, from the first that the author has not labelled. */
export function useLabelling({ scorecard, choices, author }: Sitting) {
  const { id, resultCount: total } = scorecard;
  const { metric, question } = choices;
  const [params, setParams] = useUrlState();
  const [counted] = useQuery({
    query: Progress,
    variables: { id, question, author },
  });
  const progress = counted.data?.scorecard?.labelProgress;

  const asked = Math.floor(Number(params.get("at")));
  const place = asked >= 1 ? Math.min(asked, total) - 1 : null;
  const goTo = (next: number) => setParams({ at: Math.max(0, Math.min(total - 1, next)) + 1 });
  useEffect(() => {
    if (place === null && progress) setParams({ at: (progress.firstOpen ?? 0) + 1 });
  }, [place, progress, setParams]);

  const [read] = useQuery({
    query: Output,
    variables: { id, skip: Math.max(0, place ?? 0) },
    pause: place === null,
  });
  const output = read.data?.scorecard?.results.nodes[0];
  const { run, busy, error } = useAction();
  // A key that is pressed early must not label an output that the person has not seen.
  const ready = place !== null && !read.fetching && !read.error && !busy;

  const pairwise = question === pairwiseQuestion;
  const labellable = output?.output != null && (!pairwise || output.againstOutput !== null);

  function label(label: string) {
    if (!ready || !output || !labellable) return;
    // The address changes a moment before the page does.
    if (new URLSearchParams(location.search).get("at") !== params.get("at")) return;
    const labels = [{ caseId: output.caseId, trial: output.trial, label }];
    run(async (mutate) => {
      const input = { scorecardId: id, metric, author, labels };
      unwrap((await mutate(SetLabels, { input })).labelsSet, "LabelsStored");
      if (place + 1 < total) goTo(place + 1);
    });
  }

  const own = output?.labels.find((each) => each.question === question && each.author === author);
  const fault = error ?? read.error ?? counted.error;
  return {
    output,
    place: place ?? 0,
    progress,
    given: own?.label,
    pairwise,
    labellable,
    ready,
    fault,
    label,
    goTo,
  };
}
