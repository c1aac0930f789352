import { shortenPages } from "./answer-budget.ts";
import { builder } from "./builder.ts";
import "./access/index.ts";
import "./decisions/index.ts";
import "./registry/index.ts";
import "./scorecards/index.ts";
import "./traces/index.ts";

export { AnswerBudget, AnswerTooLarge } from "./answer-budget.ts";
export type { Context } from "./builder.ts";

export const schema = shortenPages(builder.toSubGraphSchema({}));
