import { z } from "zod";
import { jsonSchema } from "../parsing/common.ts";
import { folderPathSchema } from "../parsing/folder-path.ts";
import type { RecordedScore } from "../parsing/recorded-scores.ts";
import type { Cause } from "../scores/score.ts";
import type { Passage } from "../traces/passages.ts";

const timing = { at: z.string().optional(), durationMs: z.number().min(0).optional() };

export const traceEventSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message"), role: z.string(), content: z.string(), ...timing }),
  z.object({
    type: z.literal("llm_call"),
    model: z.string().optional(),
    inputTokens: z.number().min(0).optional(),
    outputTokens: z.number().min(0).optional(),
    costUsd: z.number().min(0).optional(),
    ...timing,
  }),
  z.object({
    type: z.literal("tool_call"),
    name: z.string(),
    id: z.string().optional(),
    arguments: jsonSchema.optional(),
    ...timing,
  }),
  z.object({
    type: z.literal("tool_result"),
    name: z.string().optional(),
    id: z.string().optional(),
    content: z.string(),
    isError: z.boolean().optional(),
    ...timing,
  }),
  z.object({
    type: z.literal("error"),
    message: z.string(),
    /** Why a model's reply ended early. A user's own field of this name is ignored. */
    stop: z.enum(["truncated", "refused"]).optional().catch(undefined),
    ...timing,
  }),
  z.object({ type: z.literal("log"), message: z.string(), ...timing }),
]);
export type TraceEvent = z.infer<typeof traceEventSchema>;

export const snapshotSchema = z.strictObject({
  dom: z.string().optional(),
  url: z.string().optional(),
  /** A `data:image/…;base64,` URL. */
  screenshot: z
    .string()
    .regex(/^data:image\/[\w.+-]+;base64,/, 'Use a URL that starts like "data:image/png;base64,".')
    .optional(),
  /** Changed files by path: text, other bytes, a symbolic link, or null for one that was deleted. */
  files: z
    .record(
      folderPathSchema,
      z.union([
        z.string(),
        z.strictObject({ base64: z.string() }),
        z.strictObject({ link: z.string().regex(/^[^\0]+$/, "Give the path that it points to.") }),
        z.null(),
      ]),
    )
    .optional(),
  /** Whether a changed file may be run. Left out: if it starts with `#!` or is an ELF program. */
  executable: z.record(folderPathSchema, z.boolean()).optional(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

/** `harness`: it crashed or timed out, so the case fails. `outside`: a fault of ours or a provider's. */
export interface HarnessFailure extends Cause {
  blame: "harness" | "outside";
}

export interface UserMessage {
  content: string;
  /** The simulated user leaves once this is answered. */
  last?: boolean;
}

/** A user's message and its reply, whose events are in the conversation's trace from `traceFrom`. */
export interface PlayedTurn
  extends Omit<Observation, "trace" | "snapshot" | "failure" | "turns" | "unfinished"> {
  user: string;
  traceFrom: number;
}

export interface Observation {
  output: string;
  /** It was to come from a trace that holds none, so `output` is unknown and not empty. */
  noAnswer?: boolean | undefined;
  context?: string | Passage[] | undefined;
  /** The ids of the documents that were found, best first. */
  retrieved?: string[] | undefined;
  trace: TraceEvent[];
  /** A trace was given, with nothing in it: no tool was called, which is not the same as unknown. */
  traceIsEmpty?: boolean | undefined;
  snapshot: Snapshot;
  durationMs?: number | undefined;
  costUsd?: number | undefined;
  /** It, or a turn of it, came from the cache. It has no time, and its cost was paid by an earlier run. */
  reused?: true | undefined;
  failure?: HarnessFailure | undefined;
  /** From the scorers of the client that recorded it. A harness cannot give any. */
  scores?: RecordedScore[] | undefined;
  /** Of a conversation. */
  turns?: PlayedTurn[] | undefined;
  /** The conversation is still being played, and a later observation will replace this one. */
  unfinished?: { next?: UserMessage } | undefined;
}

export interface RecordedOutput {
  caseId: string;
  trial: number;
  observation: Observation;
}

/** With the delivery `sentinel`, the observation follows this line as JSON. */
export const sentinelLine = "::scorecast-observation::";
