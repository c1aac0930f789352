export * from "./builtin-rubrics.ts";
export * from "./check-judging.ts";
export * from "./check-model.ts";
export * from "./estimate-tokens.ts";
export * from "./evidence.ts";
export * from "./judge-kinds.ts";
export * from "./judging.ts";

export * from "./placeholders.ts";
export * from "./read-verdict.ts";
export { type JudgePrompt, renderPrompt } from "./render-prompt.ts";
export * from "./rubric.ts";
export * from "./verdict-format.ts";
export * from "./verdict-scores.ts";
