export * from "./actor.ts";
export * from "./authenticate.ts";
export * from "./keys.ts";
export * from "./on-revoked.ts";
export * from "./secret-reader.ts";
export * from "./secrets.ts";
export * from "./sessions.ts";
export * from "./workspaces.ts";
