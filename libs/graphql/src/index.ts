import { builder } from "./builder.ts";

export type { Context } from "./builder.ts";

export const schema = builder.toSubGraphSchema({});
