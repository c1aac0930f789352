import { graphql } from "../graphql.ts";
import { ProblemFields } from "../unwrap.ts";

export const EditDraft = graphql(
  `mutation EditDraft($name: String!, $caseId: String, $case: JSON, $seen: JSON) {
    result: datasetDraftEdit(name: $name, caseId: $caseId, case: $case, seen: $seen) {
      __typename
      ... on DatasetDraft { changeCount }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const DiscardDraft = graphql(
  `mutation DiscardDraft($name: String!, $caseIds: [String!], $revision: String) {
    result: datasetDraftDiscard(name: $name, caseIds: $caseIds, revision: $revision) {
      __typename
      ... on DatasetDraft { changeCount }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const PublishDraft = graphql(
  `mutation PublishDraft($name: String!, $revision: String) {
    result: datasetDraftPublish(name: $name, revision: $revision) {
      __typename
      ... on DatasetDraftPublished { version { name version caseCount } }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const TakeCases = graphql(
  `mutation TakeCases($input: DatasetCasesTakeInput!) {
    result: datasetCasesTake(input: $input) {
      __typename
      ... on DatasetCasesTaken { created added changed unchanged withoutOutput }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);
