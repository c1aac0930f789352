import { z } from "zod";
import { shortenMiddle } from "../scores/shorten-middle.ts";
import { idSchema } from "./common.ts";

/** A metric's name that a user may choose. An id has no ":", so it is no part of another's either. */
export const ownMetricSchema = idSchema.refine(
  (name) => !name.startsWith("judge"),
  'Only judges have names that start with "judge". Choose another name.',
);

const text = z.string().transform((given) => shortenMiddle(given, 10_000));

const recordedScoreSchema = z
  .strictObject({
    metric: ownMetricSchema,
    value: z.number().nullish(),
    pass: z.boolean().nullish(),
    label: z.string().min(1).max(200).nullish(),
    reason: text.nullish(),
    error: text.nullish(),
    skip: text.nullish(),
  })
  .refine(
    ({ value, pass, error, skip }) =>
      [value ?? pass, error, skip].filter((part) => part != null).length === 1,
    'Give a "value" or a "pass", or else one of "error" and "skip".',
  );

/** What the client's own scorer said of an output. */
export type RecordedScore = z.infer<typeof recordedScoreSchema>;

export const mostRecordedMetrics = 100;
export const tooManyMetrics = `A run's outputs may bring ${mostRecordedMetrics} metrics at most.`;

export const recordedScoresSchema = z
  .array(recordedScoreSchema)
  .max(mostRecordedMetrics)
  .refine(
    (scores) => new Set(scores.map(({ metric }) => metric)).size === scores.length,
    'Two scores share a name. Give each its own "metric".',
  );
