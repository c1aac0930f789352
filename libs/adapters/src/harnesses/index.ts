export type { HarnessDeps } from "./attempt.ts";
export * from "./create-harness.ts";
export * from "./create-harness-transport.ts";
export { createTrialRunner, type TrialRunner } from "./create-trial-runner.ts";
