import { graphql, ProblemFields, type ResultOf, unwrap } from "@scorecast/client";
import type { Mutate } from "../lib/use-action.ts";

export const ReviewQuery = graphql(`
  query Review($id: ID!) {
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
}

const Undo = graphql(
  `mutation UndoLabels($id: ID!) { labelChangeUndo(id: $id) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export async function undoChange(mutate: Mutate, id: string): Promise<void> {
  unwrap((await mutate(Undo, { id })).labelChangeUndo, "LabelChange");
}
