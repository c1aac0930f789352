import SchemaBuilder, {
  BasePlugin,
  type PothosOutputFieldConfig,
  type SchemaTypes,
} from "@pothos/core";
import { checkNameLengths } from "@scorecast/core";
import type { GraphQLFieldResolver } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      nameLengths: NameLengthsPlugin<Types>;
    }
  }
}

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;

/** Checks the arguments of every field before it is resolved. */
class NameLengthsPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override wrapResolve(
    resolve: Resolver<Types>,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver<Types> {
    if (Object.keys(field.args).length === 0) return resolve;
    return (parent, args, context, info) => {
      // Paths in messages start inside a mutation's input.
      checkNameLengths("input" in args ? { ...args, input: null, ...Object(args.input) } : args);
      return resolve(parent, args, context, info);
    };
  }

  override wrapSubscribe(
    subscribe: Resolver<Types> | undefined,
    field: PothosOutputFieldConfig<Types>,
  ) {
    return subscribe && this.wrapResolve(subscribe, field);
  }
}

export const nameLengthsPlugin = "nameLengths";
SchemaBuilder.registerPlugin(nameLengthsPlugin, NameLengthsPlugin);
