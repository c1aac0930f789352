import SchemaBuilder, {
  BasePlugin,
  type PothosOutputFieldConfig,
  type SchemaTypes,
} from "@pothos/core";
import { Problem } from "@scorecast/core";
import type { GraphQLFieldResolver } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      problems: ProblemsPlugin<Types>;
    }
  }
}

/** A problem as data. graphql-js would throw a result that is itself an `Error`. */
export class Failure<P extends Problem = Problem> {
  constructor(readonly problem: P) {}
}

/** In a field whose type comes from `resultOf`, a thrown problem becomes its member of the union. */
class ProblemsPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(
    resolve: GraphQLFieldResolver<unknown, Types["Context"], object>,
    { type }: PothosOutputFieldConfig<Types>,
  ): typeof resolve {
    if (type.kind !== "Union") return resolve;
    const kinds = this.buildCache.getTypeConfig(type.ref).extensions?.problems as
      | string[]
      | undefined;
    if (!kinds) return resolve;
    return async (...args) => {
      try {
        return await resolve(...args);
      } catch (error) {
        if (error instanceof Problem && kinds.includes(error.kind)) return new Failure(error);
        throw error;
      }
    };
  }
}

export const problemsPlugin = "problems";
SchemaBuilder.registerPlugin(problemsPlugin, ProblemsPlugin);
