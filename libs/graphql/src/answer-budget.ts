import { limits, Problem } from "@scorecast/core";
import type { Page } from "@scorecast/engine";
import {
  type GraphQLResolveInfo,
  type GraphQLSchema,
  isObjectType,
  Kind,
  type SelectionSetNode,
} from "graphql";
import type { Context } from "./builder.ts";

export class AnswerTooLarge extends Problem {
  readonly kind = "LimitExceeded";

  constructor() {
    super(
      `This answer needs over ${limits.answerBytes / 2 ** 20} MiB, which is the limit. Ask for fewer rows, or select pageInfo: pages then end early where their rows are large.`,
    );
  }
}

/** The bytes that one try at an answer reads. A try that needs too many is given up before it reads them. */
export class AnswerBudget {
  bytes = 0;
  /** The rows of the longest page that the next try could cut short. */
  longestPage = 0;

  constructor(
    readonly maxRows: number,
    /** Resolves when the server has room for this many bytes. */
    private readonly waitForRoom: (bytes: number) => Promise<void>,
  ) {}

  get exceeded(): boolean {
    return this.bytes > (this.longestPage > 1 ? limits.pageBytes : limits.answerBytes);
  }

  /** Await it before reading anything whose size only a limit of megabytes bounds. */
  async reserve(bytes: number): Promise<void> {
    this.bytes += bytes;
    if (!this.exceeded) await this.waitForRoom(this.bytes);
    if (this.exceeded) throw new AnswerTooLarge();
  }
}

/**
 * Lets every connection end its page at the budget's `maxRows`. Only a query that selects
 * `pageInfo` can see that more rows follow, so no other is ever cut short.
 */
export function shortenPages(schema: GraphQLSchema): GraphQLSchema {
  const fields = Object.values(schema.getTypeMap())
    .filter(isObjectType)
    .flatMap((type) => Object.values(type.getFields()));
  for (const field of fields) {
    const { resolve } = field;
    if (!resolve || !/Connection!?$/.test(String(field.type))) continue;
    field.resolve = async (parent, args, context: Context, info) => {
      const { budget } = context;
      const pages = info.fieldNodes.some(({ selectionSet }) => selectsPageInfo(selectionSet, info));
      if (!budget || !pages || info.operation.operation !== "query")
        return resolve(parent, args, context, info);
      const first =
        budget.maxRows < (args.first ?? limits.usualPageRows) ? budget.maxRows : args.first;
      const page = (await resolve(
        parent,
        { ...args, first },
        context,
        info,
      )) as Page<unknown> | null;
      budget.longestPage = Math.max(budget.longestPage, page?.nodes.length ?? 0);
      return page;
    };
  }
  return schema;
}

function selectsPageInfo(set: SelectionSetNode | undefined, info: GraphQLResolveInfo): boolean {
  return (set?.selections ?? []).some((node) => {
    if (node.kind === Kind.FIELD) return node.name.value === "pageInfo";
    const fragment = node.kind === Kind.INLINE_FRAGMENT ? node : info.fragments[node.name.value];
    return selectsPageInfo(fragment?.selectionSet, info);
  });
}
