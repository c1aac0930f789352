import {
  type GraphQLArgument,
  type GraphQLField,
  type GraphQLInputField,
  type GraphQLInputType,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  getNullableType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isLeafType,
  isListType,
  isNonNullType,
  isObjectType,
} from "graphql";

/** Values for inputs by their name. `ID` is for any id, and `String` for any other text. */
export type Targets = Record<string, unknown>;

/** Every input that is required, or that `targets` has a value for. */
function valuesFor(inputs: readonly (GraphQLArgument | GraphQLInputField)[], targets: Targets) {
  return Object.fromEntries(
    inputs
      .filter(({ name, type }) => isNonNullType(type) || name in targets)
      .map(({ name, type }) => [name, valueFor(name, type, targets)]),
  );
}

function valueFor(name: string, given: GraphQLInputType, targets: Targets): unknown {
  const type = getNullableType(given);
  if (isListType(type)) return [valueFor(name, type.ofType, targets)];
  if (isEnumType(type)) return type.getValue(`${targets[name]}`)?.name ?? type.getValues()[0]?.name;
  if (isInputObjectType(type)) return valuesFor(Object.values(type.getFields()), targets);
  const plain: Targets = { Int: 1, Float: 1, Boolean: true, JSON: {}, ...targets };
  return targets[name] ?? plain[type.name];
}

/**
 * Every field that needs no arguments, down to `depth`; a connection and its nodes are one level.
 * Aliases keep fragments from clashing.
 */
export function selectAll(schema: GraphQLSchema, type: GraphQLNamedType, depth: number): string {
  if (isAbstractType(type)) {
    const fragments = schema
      .getPossibleTypes(type)
      .map((each) => `... on ${each.name} ${selectAll(schema, each, depth)}`);
    return `{ ${fragments.join(" ")} }`;
  }
  if (!isObjectType(type)) return "";
  const fields = Object.values(type.getFields())
    .filter(({ args }) => !args.some((arg) => isNonNullType(arg.type)))
    .filter((field) => depth > 0 || isLeafType(getNamedType(field.type)))
    .map(
      ({ name, type: own }) =>
        `${type.name}_${name}: ${name} ${selectAll(schema, getNamedType(own), name === "nodes" ? depth : depth - 1)}`,
    );
  return `{ __typename ${fields.join(" ")} }`;
}

/** An operation that aims one root field at `targets`. */
export function operationFor(
  schema: GraphQLSchema,
  root: string,
  field: GraphQLField<unknown, unknown>,
  targets: Targets,
) {
  const variables = valuesFor(field.args, targets);
  const args = field.args.filter(({ name }) => name in variables);
  const list = (items: string[]) => (items.length > 0 ? `(${items.join(", ")})` : "");
  const declared = list(args.map(({ name, type }) => `$${name}: ${type}`));
  const passed = list(args.map(({ name }) => `${name}: $${name}`));
  const selection = selectAll(schema, getNamedType(field.type), 1);
  return { query: `${root} ${declared} { ${field.name}${passed} ${selection} }`, variables };
}
