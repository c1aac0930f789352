import { graphql, type ResultOf } from "@scorecast/client";

export const CaseRows = graphql(`
  query CaseRows(
    $id: ID!, $first: Int!, $skip: Int!, $filter: CaseResultFilter, $sort: CaseResultSort, $count: Boolean!
  ) {
    scorecard(id: $id) {
      resultCount(filter: $filter) @include(if: $count)
      results(first: $first, skip: $skip, filter: $filter, sort: $sort) {
        nodes {
          id caseId trial verdict taskPreview expectedPreview outputPreview
          scores { metric status code value pass label }
        }
      }
    }
  }
`);
export type CaseRow = NonNullable<
  ResultOf<typeof CaseRows>["scorecard"]
>["results"]["nodes"][number];
