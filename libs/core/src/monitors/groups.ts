import type { Watching } from "./monitor-state.ts";

export type Group = [attribute: string, value: string];

export const noValue = "(not set)";
export const otherValues = "(other values)";
const mostValues = 50;
const forgetAfterMs = 86_400_000;

/**
 * Where a trace with this value is counted. Only so many values a day get figures of their own,
 * so that splitting by something like a user's id costs a bounded amount.
 */
export function groupOf({ state, now }: Watching, attribute: string, value: string | null): Group {
  if (value === null) return [attribute, noValue];
  const known = state.groups.find((each) => each.attribute === attribute && each.value === value);
  if (known) {
    known.seenAt = now;
    return [attribute, value];
  }
  state.groups = state.groups.filter(({ seenAt }) => now - seenAt < forgetAfterMs);
  if (state.groups.filter((each) => each.attribute === attribute).length >= mostValues)
    return [attribute, otherValues];
  state.groups.push({ attribute, value, seenAt: now });
  return [attribute, value];
}
