import { z } from "zod";
import { judgeKinds } from "../judging/judge-kinds.ts";
import { rubricSchema } from "../judging/rubric.ts";
import { entryFields } from "../parsing/common.ts";
import { modelSchema } from "../providers/model.ts";
import { type DatasetContent, datasetSchema } from "./dataset.ts";
import { harnessSchema } from "./harness.ts";
import { monitorSchema } from "./monitor.ts";

/** Its other fields are its kind's own business. */
type JudgeSpec = z.infer<z.ZodObject<typeof entryFields>> & { kind: string };

const specs = judgeKinds.map(({ id, summary, config }) =>
  z
    .strictObject({ ...entryFields, kind: z.literal(id), ...(config as z.ZodObject).shape })
    .describe(summary),
);
type KindSchema = (typeof specs)[number];

export const judgeSchema = z.discriminatedUnion(
  "kind",
  specs as [KindSchema, ...KindSchema[]],
) as z.ZodType<JudgeSpec, JudgeSpec & Record<string, unknown>>;

/** The registry's kinds. `plural` is the key in a bundle and the segment of a REST route. */
export const registryKinds = {
  dataset: { plural: "datasets", schema: datasetSchema },
  rubric: { plural: "rubrics", schema: rubricSchema },
  model: { plural: "models", schema: modelSchema },
  harness: { plural: "harnesses", schema: harnessSchema },
  judge: { plural: "judges", schema: judgeSchema },
  monitor: { plural: "monitors", schema: monitorSchema },
} as const;

export type RegistryKind = keyof typeof registryKinds;
export type SpecOf<K extends RegistryKind> = z.infer<(typeof registryKinds)[K]["schema"]>;

type WithoutIdentity<T> = T extends unknown ? Omit<T, "id" | "version"> : never;

/** What a version holds: its spec, less the id and version that name it. */
export type ContentOf<K extends RegistryKind> = K extends "dataset"
  ? DatasetContent
  : WithoutIdentity<SpecOf<K>>;

type Kinds = typeof registryKinds;
type BundleShape = {
  [K in RegistryKind as Kinds[K]["plural"]]: z.ZodOptional<z.ZodArray<Kinds[K]["schema"]>>;
};

/** Any number of entries of all kinds, to register together. */
export const bundleSchema = z.strictObject(
  Object.fromEntries(
    Object.values(registryKinds).map(({ plural, schema }) => [plural, z.array(schema).optional()]),
  ) as BundleShape,
);
