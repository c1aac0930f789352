export { ClientError, type Issue } from "./client-error.ts";
export {
  type Client,
  type ClientOptions,
  createClient,
  type Upload,
  type UploadOptions,
} from "./create-client.ts";
export type * from "./evaluation.ts";
export * from "./graphql.ts";
export { ScorecardSummary } from "./scorecard-summary.ts";
export { found, type RunInput, type RunProgress, type WaitOptions } from "./scorecards.ts";
export { ProblemFields, unwrap } from "./unwrap.ts";
export type { ConnectionState, UpdatesDocument, WatchOptions } from "./watch-updates.ts";
