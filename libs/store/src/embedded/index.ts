export { createDataFolder } from "./data-folder.ts";
export * from "./open-embedded.ts";
