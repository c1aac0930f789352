import { builder } from "./builder.ts";
import "./access/index.ts";
import "./decisions/index.ts";
import "./registry/index.ts";
import "./scorecards/index.ts";
import "./traces/index.ts";

export type { Context } from "./builder.ts";

export const schema = builder.toSubGraphSchema({});
