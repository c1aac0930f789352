export * from "./compose-judge.ts";
export * from "./estimate-judge-call.ts";
export * from "./judge-prompt.ts";
