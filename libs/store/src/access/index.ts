export * from "./api-keys.ts";
export * from "./audit-entries.ts";
export * from "./members.ts";
export * from "./people.ts";
export * from "./secrets.ts";
export * from "./sessions.ts";
export * from "./workspaces.ts";
