import { graphql, type ResultOf } from "@scorecast/client";

export const ReviewQuery = graphql(`
  query Review($id: ID!) {
    scorecard(id: $id) {
      id name resultCount
      plan { trials dataset { name } }
      labelChoices { metric question description labels }
    }
  }
`);

export type Reviewed = NonNullable<ResultOf<typeof ReviewQuery>["scorecard"]>;
export type Choices = Reviewed["labelChoices"][number];

/** Who labels what. */
export interface Sitting {
  scorecard: Reviewed;
  choices: Choices;
  author: string;
}
