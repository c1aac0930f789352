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

export const RevokeKey = graphql(
  `mutation KeyRevoke($id: ID!) {
    keyRevoke(id: $id) { __typename ... on ApiKey { id name role revokedAt } ...ProblemFields }
  }`,
  [ProblemFields],
);

export const CreateKey = graphql(
  `mutation KeyCreate($name: String!, $role: WorkspaceRole!, $workspace: String, $service: Boolean) {
    keyCreate(name: $name, role: $role, workspace: $workspace, service: $service) {
      __typename
      ... on KeyCreated { key { id name role owner createdAt } secret }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const SetMember = graphql(
  `mutation MemberSet($kind: WorkspaceMemberKind!, $name: String!, $role: WorkspaceRole!, $workspace: String) {
    memberSet(kind: $kind, name: $name, role: $role, workspace: $workspace) {
      __typename
      ... on WorkspaceMember { kind name role createdAt }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const RemoveMember = graphql(
  `mutation MemberRemove($kind: WorkspaceMemberKind!, $name: String!, $workspace: String) {
    memberRemove(kind: $kind, name: $name, workspace: $workspace) {
      __typename
      ... on WorkspaceMember { kind name role }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const CreateWebhook = graphql(
  `mutation WebhookCreate($url: String!, $format: WebhookFormat, $events: [String!]) {
    webhookCreate(url: $url, format: $format, events: $events) {
      __typename
      ... on WebhookCreated { webhook { id url format } secret }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Audit = graphql(`
  query Audit($search: String, $since: DateTime, $first: Int, $after: String) {
    auditEntries(search: $search, since: $since, first: $first, after: $after) {
      nodes { id at actor actorId keyId action target details }
      pageInfo { hasNextPage endCursor }
    }
  }
`);

export const Webhooks = graphql(
  `query Webhooks { webhooks { id url format events pending createdBy createdAt } }`,
);
