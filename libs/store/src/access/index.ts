export * from "./api-keys.ts";
export * from "./secrets.ts";
export * from "./sessions.ts";
export * from "./workspaces.ts";
