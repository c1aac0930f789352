import { formatRef, isRecord, type Ref, type RegistryKind } from "@scorecast/core";
import { countOf } from "../lib/format.ts";

/** A spec as it is stored or typed: nothing about its shape is certain. */
export type Spec = Record<string, unknown>;

export const specOf = (value: unknown): Spec => (isRecord(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const textOf = (value: unknown) =>
  isRecord(value) || Array.isArray(value) ? JSON.stringify(value) : String(value ?? "");

export function refText(value: unknown): string {
  if (typeof value === "string") return value;
  return typeof specOf(value).id === "string" ? formatRef(value as Ref) : "";
}

const criteriaCount = ({ criteria }: Spec) => {
  const { length } = listOf(criteria);
  return length > 0 && `${length} ${length === 1 ? "criterion" : "criteria"}`;
};

const summaries: Record<RegistryKind, (spec: Spec) => unknown[]> = {
  dataset: (spec) => [countOf(Number(spec.caseCount), "case")],
  rubric: (spec) => [criteriaCount(spec), spec.text && "text", spec.promptTemplate && "template"],
  judge: (spec) => [
    spec.kind === "pairwise" && spec.kind,
    spec.kind === "panel" && `panel of ${listOf(spec.judges).map(refText).join(", ")}`,
    refText(spec.model ?? spec.harness),
    isRecord(spec.rubric) ? refText(spec.rubric) : spec.rubric && "own rubric",
    criteriaCount(spec),
  ],
  model: (spec) => [spec.provider, spec.model],
  harness: (spec) => [spec.kind, refText(spec.model), spec.url, listOf(spec.command).join(" ")],
  monitor: (spec) => [
    specOf(spec.filter).service,
    ...listOf(spec.graders).map((grader) => specOf(grader).name ?? specOf(grader).id),
    ...listOf(spec.judges).map(refText),
  ],
};

/** What a version holds, in a few words. */
export const summaryOf = (kind: RegistryKind, spec: unknown) =>
  summaries[kind](specOf(spec)).filter(Boolean).join(" · ");
