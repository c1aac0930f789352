import { isRecord, limits } from "@scorecast/core";
import { type ExecutionArgs, type GraphQLError, getOperationAST, getVariableValues } from "graphql";

/**
 * What is wrong with a request's variables. graphql-js quotes a bad value whole, many times over,
 * so it is asked about a copy whose texts are cut short.
 */
export function badVariables(args: ExecutionArgs): readonly GraphQLError[] | undefined {
  const short = cutShort(args.variableValues);
  if (short === args.variableValues) return undefined;
  const declared = getOperationAST(args.document, args.operationName)?.variableDefinitions ?? [];
  const { errors } = getVariableValues(args.schema, declared, Object(short), { maxErrors: 50 });
  for (const { extensions } of errors ?? []) extensions.http = { status: 400 };
  return errors;
}

/** What holds no long text is given back as it is, so millions of small values cost no memory. */
function cutShort(value: unknown): unknown {
  if (typeof value === "string") return value.slice(0, limits.nameLength);
  if (Array.isArray(value)) {
    const items = value.map(cutShort);
    return items.every((item, at) => item === value[at]) ? value : items;
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(
    ([key, item]) => [key.slice(0, limits.nameLength), cutShort(item)] as const,
  );
  return entries.every(([key, item]) => Object.hasOwn(value, key) && item === value[key])
    ? value
    : Object.fromEntries(entries);
}
