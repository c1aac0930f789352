import SchemaBuilder from "@pothos/core";
import DirectivesPlugin from "@pothos/plugin-directives";
import FederationPlugin from "@pothos/plugin-federation";
import type { Actor, Engine } from "@scorecast/engine";
import { GraphQLError, valueFromASTUntyped } from "graphql";
import type { AnswerBudget } from "./answer-budget.ts";
import { nameLengthsPlugin } from "./plugins/name-lengths-plugin.ts";
import { problemsPlugin } from "./plugins/problems-plugin.ts";
import { rolesPlugin } from "./plugins/roles-plugin.ts";

export interface Context {
  engine: Engine;
  actor: Actor;
  /** Fields that read large texts reserve them here first. */
  budget?: AnswerBudget;
}

interface Options {
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    JSON: { Input: unknown; Output: unknown };
    DateTime: { Input: Date; Output: Date | string };
  };
}

export type Types = PothosSchemaTypes.ExtendDefaultTypes<Options>;

export const builder = new SchemaBuilder<Options>({
  plugins: [rolesPlugin, problemsPlugin, nameLengthsPlugin, DirectivesPlugin, FederationPlugin],
  defaultFieldNullability: false,
});

builder.queryType({});
builder.mutationType({});
builder.subscriptionType({});

builder.scalarType("JSON", {
  serialize: (value) => value,
  parseValue: (value) => value,
  parseLiteral: (node, variables) => valueFromASTUntyped(node, variables),
});

builder.scalarType("DateTime", {
  serialize: (value) => new Date(value).toISOString(),
  parseValue(value) {
    const date = new Date(typeof value === "string" ? value : Number.NaN);
    if (Number.isNaN(date.getTime()))
      throw new GraphQLError("Give a time such as 2030-01-31T12:00:00Z.");
    return date;
  },
});

/** The options of a field that can be null. The description says what null means. */
export const orNull = (description: string) => ({ nullable: true, description }) as const;
