import { graphql } from "../graphql.ts";
import { ProblemFields } from "../unwrap.ts";

export const Apply = graphql(
  `mutation Apply($bundle: JSON!, $basedOn: String) {
    bundleApply(bundle: $bundle, basedOn: $basedOn) {
      __typename
      ... on BundleApplied { versions { id kind name version tags } warnings { path message } }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const MoveTag = graphql(
  `mutation TagMove($input: VersionTagMoveInput!) {
    versionTagMove(input: $input) {
      __typename
      ... on VersionTagMoved { version { name version tags } previousVersion warnings }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const RemoveTag = graphql(
  `mutation TagRemove($kind: RegistryKind!, $name: String!, $tag: String!, $expected: String) {
    versionTagRemove(kind: $kind, name: $name, tag: $tag, expectedVersion: $expected) {
      __typename
      ... on VersionTagRemoved { previousVersion }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Protect = graphql(
  `mutation Protect($input: VersionTagProtectInput!) {
    versionTagProtect(input: $input) {
      __typename
      ... on VersionTagProtection { tag dataset minKappa minLabels criterion }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Unprotect = graphql(
  `mutation Unprotect($judge: String!, $tag: String!) {
    versionTagUnprotect(judge: $judge, tag: $tag) {
      __typename
      ... on VersionTagProtection { tag dataset minKappa minLabels criterion }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

export const Validate = graphql(`
  query Validate($bundle: JSON!) {
    bundleValidate(bundle: $bundle) { valid issues { path message } warnings { path message } }
  }
`);
