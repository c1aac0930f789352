import { graphql } from "../graphql.ts";
import { ProblemFields } from "../unwrap.ts";

export const Secrets = graphql(`query Secrets { secrets { name origins updatedAt } }`);

export const SetSecret = graphql(
  `mutation SecretSet($name: String!, $value: String!, $origins: [String!]) {
    secretSet(name: $name, value: $value, origins: $origins) {
      __typename
      ... on WorkspaceSecret { name origins updatedAt }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const DeleteSecret = graphql(
  `mutation SecretDelete($name: String!) {
    secretDelete(name: $name) { __typename ... on SecretDeleted { name } ...ProblemFields }
  }`,
  [ProblemFields],
);

export const Workspaces = graphql(
  `query Workspaces { workspaces { id defaultJudgeModel createdAt } }`,
);

export const CreateWorkspace = graphql(
  `mutation WorkspaceCreate($id: String!) {
    workspaceCreate(id: $id) {
      __typename
      ... on WorkspaceCreated { workspace { id createdAt } adminKey }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const SetJudgeModel = graphql(
  `mutation WorkspaceUpdate($model: String) {
    workspaceUpdate(defaultJudgeModel: $model) {
      __typename
      ... on Workspace { id defaultJudgeModel }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const TestWebhook = graphql(
  `mutation WebhookTest($id: ID!) {
    webhookTest(id: $id) {
      __typename
      ... on WebhookDelivery { id status responseStatus error }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const DeleteWebhook = graphql(
  `mutation WebhookDelete($id: ID!) {
    webhookDelete(id: $id) { __typename ... on WebhookDeleted { id } ...ProblemFields }
  }`,
  [ProblemFields],
);
