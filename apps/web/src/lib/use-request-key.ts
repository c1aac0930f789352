import { useMemo } from "react";

/** An idempotency key that lasts while `input` stays the same, so that asking again is harmless. */
export function useRequestKey(input: unknown): string {
  const asked = JSON.stringify(input);
  // biome-ignore lint/correctness/useExhaustiveDependencies: another input is another request
  return useMemo(() => crypto.getRandomValues(new Uint32Array(4)).join("-"), [asked]);
}
