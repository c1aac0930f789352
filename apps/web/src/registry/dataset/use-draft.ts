import { graphql } from "@scorecast/client";
import { useQuery } from "urql";

const DraftState = graphql(`
  query DraftState($name: String!, $caseId: String!) {
    registryEntry(kind: DATASET, name: $name) {
      draft { changeCount base { version } change(caseId: $caseId) { change after } }
    }
  }
`);

/** A dataset's draft, and what it does to one case. Null for a dataset that can have none. */
export function useDraft(name: string | null, caseId = "") {
  const variables = { name: name ?? "", caseId };
  const [{ data, operation }] = useQuery({ query: DraftState, variables, pause: !name });
  const fits = operation?.variables.caseId === caseId && operation.variables.name === name;
  return fits ? data?.registryEntry?.draft : undefined;
}
