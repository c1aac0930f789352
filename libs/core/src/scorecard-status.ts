export const scorecardStatuses = [
  "QUEUED",
  "RUNNING",
  "PAUSED",
  "COMPLETED",
  "CANCELLED",
  "FAILED",
] as const;
export type ScorecardStatus = (typeof scorecardStatuses)[number];

export const hasEnded = ({ status }: { status: ScorecardStatus }) =>
  status === "COMPLETED" || status === "CANCELLED" || status === "FAILED";
