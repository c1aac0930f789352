import type * as engine from "@scorecast/engine";

export { type Overrides, readSettings, type Settings } from "./settings.ts";
export * from "./start-scorecast.ts";

/** The engine's own, loaded on use: importing this package must not hold up the database's start. */
export async function* runHarnessLocally(...args: Parameters<typeof engine.runHarnessLocally>) {
  yield* (await import("./local-harness.ts")).runHarnessLocally(...args);
}
