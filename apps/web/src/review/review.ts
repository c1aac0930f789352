import { graphql, ProblemFields, type ResultOf, unwrap } from "@scorecast/client";
import type { Mutate } from "../lib/use-action.ts";

export const ReviewQuery = graphql(`
  query Review($id: ID!) {
    labelChanges(first: 1) { nodes { id } }
    scorecard(id: $id) {
      id name status resultCount progress { total }
      plan { trials dataset { name } }
      labelChoices { metric question ownQuestion description labels }
    }
  }
`);

export type Reviewed = NonNullable<ResultOf<typeof ReviewQuery>["scorecard"]>;
export type Choices = Reviewed["labelChoices"][number];

/** What is being labelled. */
export interface Sitting {
  scorecard: Reviewed;
  choices: Choices;
  question: string;
  /** It changes when anybody changes a label, and when the run moves on. */
  version: string;
}

/** What a figure is of. For the metric's own question, shared labels count too. */
export const scopeOf = ({ scorecard, choices, question }: Sitting) => ({
  id: scorecard.id,
  metric: choices.metric,
  question: question === choices.ownQuestion ? null : question,
});

const Undo = graphql(
  `mutation UndoLabels($id: ID!) { labelChangeUndo(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export async function undoChange(mutate: Mutate, id: string): Promise<void> {
  unwrap((await mutate(Undo, { id })).labelChangeUndo, "LabelChange");
}
