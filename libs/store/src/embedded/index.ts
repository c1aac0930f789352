export { createDataFolder } from "./data-folder.ts";
export * from "./open-embedded.ts";
export { startModule } from "./start-module.ts";
