import { initGraphQLTada } from "gql.tada";
import type { introspection } from "./graphql-env.d.ts";

export interface Scalars {
  ID: string;
  /** ISO 8601. */
  DateTime: string;
  JSON: unknown;
}

/** Parses an operation or a fragment, and infers its types from the schema. */
export const graphql = initGraphQLTada<{ introspection: introspection; scalars: Scalars }>();

export type { FragmentOf, ResultOf, TadaDocumentNode, VariablesOf } from "gql.tada";
export { readFragment } from "gql.tada";
