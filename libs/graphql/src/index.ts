import { GraphQLSchema } from "graphql";
import { shortenPages } from "./answer-budget.ts";
import { builder } from "./builder.ts";
import "./access/index.ts";
import "./decisions/index.ts";
import "./monitors/index.ts";
import "./registry/index.ts";
import "./scorecards/index.ts";
import "./traces/index.ts";

export { AnswerBudget, AnswerTooLarge } from "./answer-budget.ts";
export type { Context } from "./builder.ts";

/** The API as a subgraph, which a federation gateway can join to others. */
export const subgraphSchema = () => shortenPages(builder.toSubGraphSchema({}));

/** The same API without `_service` and `_entities`. It is several times quicker to build. */
export function plainSchema(): GraphQLSchema {
  const built = builder.toSchema({ sortSchema: false });
  // Tests validate the subgraph, which holds all of this.
  return shortenPages(new GraphQLSchema({ ...built.toConfig(), assumeValid: true }));
}
