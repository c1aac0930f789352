/** In order. They load only when one is pending, which keeps an ordinary start quick. */
export const migrations = [
  { name: "001-access", load: () => import("./001-access.ts") },
  { name: "002-registry", load: () => import("./002-registry.ts") },
  { name: "003-scorecards", load: () => import("./003-scorecards.ts") },
  { name: "004-decisions", load: () => import("./004-decisions.ts") },
  { name: "005-traces", load: () => import("./005-traces.ts") },
  { name: "006-sizes", load: () => import("./006-sizes.ts") },
  { name: "007-against", load: () => import("./007-against.ts") },
  { name: "008-dataset-edits", load: () => import("./008-dataset-edits.ts") },
  { name: "009-kept", load: () => import("./009-kept.ts") },
  { name: "010-webhooks", load: () => import("./010-webhooks.ts") },
  { name: "011-monitors", load: () => import("./011-monitors.ts") },
  { name: "012-people", load: () => import("./012-people.ts") },
  { name: "013-labels", load: () => import("./013-labels.ts") },
  { name: "014-upload-scores", load: () => import("./014-upload-scores.ts") },
  { name: "015-baseline-cases", load: () => import("./015-baseline-cases.ts") },
];
