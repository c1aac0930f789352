import type { z } from "zod";
import { formatPath, InvalidSpec } from "../problems.ts";

/** Checks `value`, and throws an `InvalidSpec` that lists every problem with its path. */
export function parseSpec<S extends z.ZodType>(
  schema: S,
  value: unknown,
  at: readonly PropertyKey[] = [],
): z.infer<S> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new InvalidSpec(
    result.error.issues.map(({ path, message }) => ({
      path: formatPath([...at, ...path]),
      message,
    })),
  );
}
