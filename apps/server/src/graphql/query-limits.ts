import { limits, nestsDeeperThan } from "@scorecast/core";
import {
  type DocumentNode,
  type ExecutionArgs,
  type FieldNode,
  type FragmentDefinitionNode,
  GraphQLError,
  type GraphQLField,
  type GraphQLNamedType,
  getNamedType,
  getNullableType,
  getOperationAST,
  isListType,
  Kind,
  type SelectionNode,
  type SelectionSetNode,
  TokenKind,
  valueFromASTUntyped,
} from "graphql";
import type { Plugin } from "graphql-yoga";
import { smallBytes } from "../memory-turns.ts";
import { badVariables } from "./bad-variables.ts";

export const queryLimits = {
  tokens: 5000,
  length: 8 * 2 ** 20,
  depth: 15,
  /** About the number of values that the answer could hold. */
  cost: 500_000,
};

const usualListLength = 5;

export function pastLimit(message: string, status = 400): GraphQLError {
  return new GraphQLError(message, { extensions: { code: "LimitExceeded", http: { status } } });
}

export const useQueryLimits: Plugin<{ requestBytes?: number }> = {
  onParse({ parseFn, setParseFn }) {
    setParseFn((source, options) => {
      if ((typeof source === "string" ? source : source.body).length > queryLimits.length)
        throw pastLimit(
          `A query holds at most ${queryLimits.length / 2 ** 20} MiB. Pass data in variables.`,
        );
      try {
        return withShortNames(parseFn(source, { ...options, maxTokens: queryLimits.tokens }));
      } catch (error) {
        const tooLong = error instanceof RangeError || /Parsing aborted/.test(String(error));
        if (!tooLong) throw error;
        throw pastLimit(
          `A query holds at most ${queryLimits.tokens} tokens. Pass data in variables.`,
        );
      }
    });
  },
  onExecute({ args, setResultAndStopExecution }) {
    const error = exceededLimit(args);
    const isLarge = (args.contextValue.requestBytes ?? 0) > smallBytes;
    const errors = error ? [error] : isLarge && badVariables(args);
    if (errors) setResultAndStopExecution({ errors });
  },
};

/** Validation compares an unknown name with every known one, to suggest the nearest. */
function withShortNames(document: DocumentNode): DocumentNode {
  for (let token = document.loc?.startToken ?? null; token; token = token.next)
    if (token.kind === TokenKind.NAME && token.value.length > limits.nameLength)
      throw pastLimit(
        `A name in a query has at most ${limits.nameLength.toLocaleString("en")} characters. Shorten it.`,
      );
  return document;
}

/** For a query that is valid. Page sizes may be variables, so this is no validation rule. */
export function exceededLimit(args: ExecutionArgs): GraphQLError | undefined {
  if (nestsDeeperThan(args.variableValues, limits.requestDepth)) {
    return pastLimit(`JSON may nest at most ${limits.jsonDepth} deep. Flatten the variables.`);
  }
  const { depth, cost } = measure(args);
  if (depth > queryLimits.depth) {
    return pastLimit(
      `This query nests ${depth} deep, and the limit is ${queryLimits.depth}. Split it.`,
    );
  }
  if (cost > queryLimits.cost) {
    return pastLimit(
      `This query could answer with ${cost} values, and the limit is ${queryLimits.cost}. Ask for smaller pages or fewer fields.`,
    );
  }
  return undefined;
}

interface Size {
  depth: number;
  cost: number;
}

type Parent = GraphQLNamedType | null | undefined;

function measure({ schema, document, operationName, variableValues }: ExecutionArgs): Size {
  const operation = getOperationAST(document, operationName);
  const variables = { ...variableValues };
  for (const { variable, defaultValue } of operation?.variableDefinitions ?? []) {
    variables[variable.name.value] ??= defaultValue && valueFromASTUntyped(defaultValue);
  }
  const fragments = new Map<string, FragmentDefinitionNode>();
  for (const node of document.definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node);
  }
  // Fragments that each spread the next one twice would otherwise take exponential time.
  const measured = new Map<SelectionSetNode, Size>();

  function ofSet(parent: Parent, set: SelectionSetNode | undefined): Size {
    const size = (set && measured.get(set)) || { depth: 0, cost: 0 };
    if (!set || measured.has(set)) return size;
    for (const selection of set.selections) {
      const { depth, cost } = ofSelection(parent, selection);
      size.depth = Math.max(size.depth, depth);
      size.cost += cost;
    }
    measured.set(set, size);
    return size;
  }

  function ofSelection(parent: Parent, node: SelectionNode): Size {
    if (node.kind !== Kind.FIELD) {
      const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value);
      const on = fragment?.typeCondition?.name.value;
      return ofSet(on ? schema.getType(on) : parent, fragment?.selectionSet);
    }
    const field = parent && "getFields" in parent ? parent.getFields()[node.name.value] : undefined;
    // Introspection, which graphql bounds itself.
    if (!field || !("args" in field)) return { depth: 1, cost: node.selectionSet ? 10_000 : 1 };
    const { depth, cost } = ofSet(getNamedType(field.type), node.selectionSet);
    return { depth: depth + 1, cost: 1 + cost * rowsOf(field, node) };
  }

  function rowsOf(field: GraphQLField<unknown, unknown>, node: FieldNode): number {
    const given = (name: string): unknown => {
      const argument = node.arguments?.find((argument) => argument.name.value === name);
      return argument && valueFromASTUntyped(argument.value, variables);
    };
    if (field.args.some(({ name }) => name === "first")) {
      // A page past its own limit is refused by its field, with a better message.
      return Math.max(1, Math.min(Number(given("first")) || limits.usualPageRows, limits.pageRows));
    }
    if (field.name === "_entities") return [given("representations")].flat().length;
    return field.name !== "nodes" && isListType(getNullableType(field.type)) ? usualListLength : 1;
  }

  return ofSet(operation && schema.getRootType(operation.operation), operation?.selectionSet);
}
