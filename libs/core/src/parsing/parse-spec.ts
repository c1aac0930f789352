import type { z } from "zod";
import { formatPath, InvalidSpec, type SpecIssue } from "../problems.ts";
import { explainIssues, wordIssue } from "./explain-issues.ts";

/** Checks `value`, and throws an `InvalidSpec` that lists every problem with its path. */
export function parseSpec<S extends z.ZodType>(
  schema: S,
  value: unknown,
  at: readonly PropertyKey[] = [],
): z.infer<S> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new InvalidSpec(specIssues(schema, value, at));
}

/** Every problem with `value`; none if it fits. */
export function specIssues(
  schema: z.ZodType,
  value: unknown,
  at: readonly PropertyKey[] = [],
): SpecIssue[] {
  const issues = schema.safeParse(value, { error: wordIssue }).error?.issues ?? [];
  return explainIssues(schema, value, issues).map(({ path, message }) => ({
    path: formatPath([...at, ...path]),
    message,
  }));
}
