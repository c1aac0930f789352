import { ClientError, type Issue } from "./client-error.ts";
import { graphql } from "./graphql.ts";

/** Spread it into a mutation's result union, and pass the result to `unwrap`. */
export const ProblemFields = graphql(`
  fragment ProblemFields on ScorecastProblem @_unmask {
    message
    ... on InvalidSpec { issues { path message } }
    ... on EntryNotFound { path }
    ... on VersionConflict { path }
  }
`);

interface Outcome {
  __typename: string;
  message?: string;
  path?: string;
  issues?: Issue[];
}

/** The member of a result union that was hoped for. Any other is thrown as a `ClientError`. */
export function unwrap<R extends { __typename: string }, T extends R["__typename"]>(
  result: R,
  success: T,
): Extract<R, { __typename: T }> {
  if (result.__typename === success) return result as Extract<R, { __typename: T }>;
  const { __typename, message = __typename, path = "", issues }: Outcome = result;
  throw new ClientError(__typename, message, issues ?? [{ path, message }]);
}
