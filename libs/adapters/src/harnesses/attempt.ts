import {
  type CallControl,
  type ContentOf,
  type Egress,
  type ErrorCode,
  NotMeasured,
  type ReplyCache,
  type SecretReader,
  type Snapshot,
  type TemplateValues,
} from "@scorecast/core";
import type { Outbound } from "../outbound/create-outbound.ts";
import type { CaseWorkbench, Machine } from "../sandbox/case-workbench.ts";
import type { Changes } from "../sandbox/changed-files.ts";

export interface HarnessDeps {
  machine: Machine;
  outbound: Outbound;
  secrets: SecretReader;
  egress: Egress;
  /** The eval file's folder. */
  dir?: string | undefined;
  /** Given only to the harness under test, and only if the run reuses outputs. */
  outputCache?: ReplyCache | undefined;
}

export type HarnessOf<Kind> = Extract<ContentOf<"harness">, { kind: Kind }>;

/** One try at one case. */
export interface Attempt {
  values: TemplateValues;
  timeoutSec: number;
  workbench: CaseWorkbench;
  /** What a conversation's earlier turns changed in the folder. */
  earlier: Snapshot;
  deps: HarnessDeps;
  control: CallControl;
  /** Collects the secret values that the harness could repeat. */
  hidden: string[];
}

/** What came back from a command or a service, before its delivery is read. */
export interface HarnessResponse {
  text: string;
  /** What a `reference` target held. */
  fetched?: string | undefined;
  /** The part of a service's reply that `answerPath` chose. */
  answer?: string | undefined;
  /** The parts that `contextPath` and `tracePath` chose. */
  evidence?: { context: unknown; trace: unknown };
  changes?: Changes;
  durationMs: number;
}

/** The harness's own fault, which fails the case. Any other `NotMeasured` leaves it undecided. */
export class HarnessFault extends NotMeasured {
  constructor(
    reason: string,
    readonly response?: Partial<HarnessResponse>,
    code: ErrorCode = "HARNESS_FAILED",
  ) {
    super(code, reason);
  }
}

/** The harness says that its trouble will pass, so it is tried again. */
export class PassingFault extends NotMeasured {
  constructor(
    reason: string,
    readonly waitMs?: number,
  ) {
    super("HARNESS_FAILED", reason);
  }
}

export async function readSecret(
  { deps, hidden }: Attempt,
  name: string,
  origin: string | null,
): Promise<string> {
  const value = await deps.secrets.read(name, origin);
  if (!value) {
    const reason = `The harness needs the secret ${name}. Set it with "scorecast secret set ${name}".`;
    throw new NotMeasured("SECRET_MISSING", reason);
  }
  hidden.push(value, value.trim());
  return value;
}
