import type { RegistryKind } from "@scorecast/core";
import { Activity, Bot, Cpu, Database, Gavel, ListChecks } from "lucide-react";
import { href, type UrlChanges } from "../lib/use-url-state.ts";

export const kinds = {
  dataset: {
    api: "DATASET",
    title: "Datasets",
    icon: Database,
    create: "Upload dataset",
    purpose: "The cases to evaluate: each has a task, and usually an expected answer.",
    start: "Upload a table with a row for each case. You see how its columns are read first.",
  },
  rubric: {
    api: "RUBRIC",
    title: "Rubrics",
    icon: ListChecks,
    create: "New rubric",
    purpose: "What a good output looks like. One rubric serves many judges.",
    start: "Write your criteria, try them on a case, then give the rubric to a judge.",
  },
  judge: {
    api: "JUDGE",
    title: "Judges",
    icon: Gavel,
    create: "New judge",
    purpose: "A model or an agent that scores outputs against a rubric.",
    start: "Pair a model with a rubric, try it on a case, then select it in a scorecard.",
  },
  model: {
    api: "MODEL",
    title: "Models",
    icon: Cpu,
    create: "New model",
    purpose: "A provider's model with its address and parameters, for judges and harnesses.",
    start: "Add one from OpenAI, Anthropic or a compatible server. Its key goes in Settings.",
  },
  harness: {
    api: "HARNESS",
    title: "Harnesses",
    icon: Bot,
    create: "New harness",
    purpose: "What produces the outputs: a model with a prompt, a command or an HTTP service.",
    start: "Describe how to call your system, then run it over a dataset in a scorecard.",
  },
  monitor: {
    api: "MONITOR",
    title: "Monitors",
    icon: Activity,
    create: "New monitor",
    purpose: "Scores a sample of your app's live traces, and alerts when their quality drops.",
    start: "Choose the traces to watch and the judges that score them, then start it.",
  },
} as const satisfies Record<RegistryKind, unknown>;

export const isKind = (text: string): text is RegistryKind => Object.hasOwn(kinds, text);

export const registryHref = (kind: RegistryKind, params: UrlChanges = {}) =>
  href("/registry", { kind, ...params });

export const parentOf = (kind: RegistryKind) => ({
  href: registryHref(kind),
  label: kinds[kind].title,
});
