const MiB = 1024 * 1024;

/** The stated limits. Input past one is refused with a message that names it. */
export const limits = {
  caseBytes: 8 * MiB,
  observationBytes: 8 * MiB,
  /** A registry entry without its cases, or the settings of a run. */
  definitionBytes: 8 * MiB,
  /** An id, a name, a ref or a search that has no lower limit of its own. */
  nameLength: 8192,
  datasetCases: 1_000_000,
  datasetBytes: 1024 * MiB,
  /** A dataset's changes that are not a version yet. */
  draftCases: 10_000,
  draftBytes: 32 * MiB,
  gridColumns: 8,
  jsonDepth: 100,
  /** A JSON request, over any interface. It wraps a user's JSON in a few levels of its own. */
  requestBytes: 64 * MiB,
  requestDepth: 110,
  requestValues: 5_000_000,
  /** What one GraphQL answer may read and hold. */
  answerBytes: 64 * MiB,
  /** A page or an update ends early at about this size. */
  pageBytes: 8 * MiB,
  /** What an export holds in memory at a time, unless one row is larger. */
  batchBytes: 4 * MiB,
  /** For a grader that runs in our own process, on one case. */
  graderMs: 10_000,
  criteria: 50,
  trials: 100,
  turns: 100,
  concurrency: 1024,
  /** How long the random sample of a review can grow. */
  drawnLabels: 10_000,
  pageRows: 500,
  usualPageRows: 50,
  tagsPerVersion: 20,
  webhooks: 20,
  /** One OTLP request after unzipping, and all the spans of one trace. */
  traceBytes: 32 * MiB,
  traceSpans: 10_000,
  /** Of the attributes that a trace can be filtered by: a key or a value, and how many values. */
  attributeLength: 256,
  attributeValues: 1000,
  /** What one import takes of the traces that meet a filter. */
  importedTraces: 2000,
  /** An exported workspace, gzipped. */
  workspaceFileBytes: 16 * 1024 * MiB,
} as const;
