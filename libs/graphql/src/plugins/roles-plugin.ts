import SchemaBuilder, {
  BasePlugin,
  type FieldNullability,
  type InputFieldMap,
  type PothosOutputFieldConfig,
  type SchemaTypes,
  type TypeParam,
} from "@pothos/core";
import { hasResolvableKey } from "@pothos/plugin-federation";
import { type Actor, type RequiredRole, requireRole } from "@scorecast/engine";
import type { GraphQLFieldResolver, GraphQLSchema } from "graphql";

declare global {
  namespace PothosSchemaTypes {
    interface Plugins<Types extends SchemaTypes> {
      roles: RolesPlugin<Types>;
    }

    interface FieldOptions<
      Types extends SchemaTypes,
      ParentShape,
      Type extends TypeParam<Types>,
      Nullable extends FieldNullability<Type>,
      Args extends InputFieldMap,
      ResolveShape,
      ResolveReturnShape,
    > {
      /** The least role that may use it. Every root field must name one. */
      role?: RequiredRole;
    }
  }
}

const rootKinds = ["Query", "Mutation", "Subscription"];

type Resolver<Types extends SchemaTypes> = GraphQLFieldResolver<unknown, Types["Context"], object>;

/** Checks each field's `role`. A way into the graph that has none keeps the schema from building. */
class RolesPlugin<Types extends SchemaTypes> extends BasePlugin<Types> {
  override onOutputFieldConfig(field: PothosOutputFieldConfig<Types>) {
    const { role } = field.pothosOptions;
    if (!role && rootKinds.includes(field.kind)) {
      throw new Error(`${field.parentType}.${field.name} must declare the role that it needs.`);
    }
    return { ...field, extensions: { ...field.extensions, role } };
  }

  override wrapResolve(
    resolve: Resolver<Types>,
    field: PothosOutputFieldConfig<Types>,
  ): Resolver<Types> {
    const { role } = field.pothosOptions;
    if (!role) return resolve;
    return (parent, args, context, info) => {
      requireRole((context as { actor: Actor }).actor, role);
      return resolve(parent, args, context, info);
    };
  }

  override wrapSubscribe(
    subscribe: Resolver<Types> | undefined,
    field: PothosOutputFieldConfig<Types>,
  ) {
    return subscribe && this.wrapResolve(subscribe, field);
  }

  override afterBuild(schema: GraphQLSchema) {
    for (const type of Object.values(schema.getTypeMap())) {
      if (hasResolvableKey(type) && !type.extensions.role) {
        throw new Error(`${type.name} must become an entity through entity(), with a role.`);
      }
    }
    return schema;
  }
}

export const rolesPlugin = "roles";
SchemaBuilder.registerPlugin(rolesPlugin, RolesPlugin);
