import type { z } from "zod";
import { rubricSchema } from "../judging/rubric.ts";
import { modelSchema } from "../providers/model.ts";
import { type DatasetContent, datasetSchema } from "./dataset.ts";
import { harnessSchema } from "./harness.ts";
import { judgeSchema } from "./judge.ts";
import { monitorSchema } from "./monitor.ts";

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
