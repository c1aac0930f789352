import { EntitySchema, JsonType, type Platform } from "@mikro-orm/core";
import {
  type GateResult,
  type GateSpec,
  type JsonObject,
  type Plan,
  readPlan,
  type ScorecardStatus,
  type Tally,
} from "@scorecast/core";

export type ScorecardOrigin = "RUN" | "INGEST" | "RESCORE" | "RETRY";

/** What one judge, or the harness, has used. */
export interface Spend {
  calls: number;
  /** What counts against a budget. It is the true cost only while no call is unpriced. */
  costUsd: number;
  unpricedCalls: number;
  cacheHits: number;
  inputTokens: number;
  outputTokens: number;
}

export interface Usage {
  harness: Spend;
  /** The simulated user's, once it has made a call. */
  user?: Spend;
  /** By the judge's overall metric. */
  judges: Record<string, Spend>;
}

export interface PinnedGate {
  spec: GateSpec;
  /** A scorecard's id, `saved` for one that came as a file, or null for none. */
  baseline: string | null;
}

export interface ScorecardRow {
  id: string;
  workspaceId: string;
  name: string;
  status: ScorecardStatus;
  statusReason: string | null;
  plan: Plan;
  /** Every registry version in the plan. */
  versionIds: string[];
  casesUploadId: string;
  outputsUploadId: string;
  /** The outputs that pairwise judges compare with, under this run's own case ids and trials. */
  againstUploadId: string | null;
  parentId: string | null;
  origin: ScorecardOrigin;
  /** True while a service may still add outputs. */
  open: boolean;
  metadata: JsonObject;
  warnings: string[];
  budgetUsd: number | null;
  gate: PinnedGate | null;
  gateResult: GateResult | null;
  idempotencyKey: string | null;
  /** In personal mode, the process that alone runs it. */
  soleWorkerId: string | null;
  total: number;
  settled: number;
  /** The last number given at a commit: the feed's cursor. */
  seq: number;
  tally: Tally;
  usage: Usage;
  createdBy: string;
  createdAt: Date;
  startedAt: Date | null;
  finishedAt: Date | null;
}

class PlanType extends JsonType {
  override convertToJSValue(value: unknown, platform: Platform): Plan {
    return readPlan(super.convertToJSValue(value, platform));
  }
}

/** For reading. Every write is guarded SQL, and the `work` column is the scheduler's alone. */
export const scorecardEntity = new EntitySchema<ScorecardRow>({
  name: "Scorecard",
  tableName: "scorecards",
  properties: {
    id: { type: "uuid", primary: true },
    workspaceId: { type: "text" },
    name: { type: "text" },
    status: { type: "text" },
    statusReason: { type: "text", nullable: true },
    plan: { type: PlanType },
    versionIds: { type: "array" },
    casesUploadId: { type: "uuid" },
    outputsUploadId: { type: "uuid" },
    againstUploadId: { type: "uuid", nullable: true },
    parentId: { type: "uuid", nullable: true },
    origin: { type: "text" },
    open: { type: "boolean" },
    metadata: { type: "json" },
    warnings: { type: "json" },
    budgetUsd: { type: "double", nullable: true },
    gate: { type: "json", nullable: true },
    gateResult: { type: "json", nullable: true },
    idempotencyKey: { type: "text", nullable: true },
    soleWorkerId: { type: "text", fieldName: "host", nullable: true },
    total: { type: "integer" },
    settled: { type: "integer" },
    seq: { type: "integer" },
    tally: { type: "json" },
    usage: { type: "json" },
    createdBy: { type: "text" },
    createdAt: { type: "datetime" },
    startedAt: { type: "datetime", nullable: true },
    finishedAt: { type: "datetime", nullable: true },
  },
});
