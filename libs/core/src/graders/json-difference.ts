import { digitsOf, exactJson } from "../exact-json.ts";
import { isRecord, nestsDeeperThan } from "../json.ts";
import { limits } from "../limits.ts";
import { clipped } from "../scores/shorten-middle.ts";

export type JsonPath = readonly (string | number)[];

export interface Difference {
  path: JsonPath;
  /** Undefined on the side that lacks it. */
  expected: unknown;
  given: unknown;
}

export interface Leeway {
  /** Objects may have further keys. */
  subset?: boolean | undefined;
  tolerance?: number | undefined;
  ignores?(path: JsonPath): boolean;
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && digitsOf(value) === undefined;

/** An own key of an object, or an item of a list. */
export function childOf(value: unknown, key: string | number): unknown {
  if (Array.isArray(value)) return /^\d+$/.test(String(key)) ? value[Number(key)] : undefined;
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** The keys or indexes that two objects, or two lists, are compared by. */
export function keysOf(expected: unknown, given: unknown, subset = false) {
  if (Array.isArray(expected) && Array.isArray(given))
    return [...(expected.length > given.length ? expected : given).keys()];
  if (!isObject(expected) || !isObject(given)) return undefined;
  return [...new Set([...Object.keys(expected), ...(subset ? [] : Object.keys(given))])];
}

/** Where two JSON values differ, one place at a time. The order of keys does not count. */
export function* differences(
  expected: unknown,
  given: unknown,
  leeway: Leeway = {},
  path: JsonPath = [],
): Generator<Difference> {
  if (expected === given || leeway.ignores?.(path)) return;
  const keys = path.length > limits.jsonDepth ? undefined : keysOf(expected, given, leeway.subset);
  if (keys) {
    for (const key of keys)
      yield* differences(childOf(expected, key), childOf(given, key), leeway, [...path, key]);
  } else if (!near(expected, given, leeway.tolerance)) {
    yield { path, expected, given };
  }
}

function near(a: unknown, b: unknown, tolerance = 0): boolean {
  if (typeof a !== "number" || typeof b !== "number")
    return digitsOf(a) !== undefined && digitsOf(a) === digitsOf(b);
  // A difference equal to the tolerance passes, rounding error included.
  return Math.abs(a - b) <= tolerance * (1 + 1e-6);
}

export function firstDifference(expected: unknown, given: unknown): Difference | undefined {
  return differences(expected, given).next().value;
}

export function pathText(path: JsonPath): string {
  const steps = path.map((key) =>
    typeof key === "string" && /^[^\s.[\]]{1,100}$/.test(key) ? `.${key}` : `[${shown(key)}]`,
  );
  return steps.join("").replace(/^\./, "");
}

function shown(value: unknown): string {
  if (value === undefined) return "nothing";
  return nestsDeeperThan(value, limits.jsonDepth) ? "…" : clipped(exactJson(value), 120);
}

/** One line, such as `items[0].price: expected 5, and got 6.` */
export function describeDifference({ path, expected, given }: Difference): string {
  const lead = path.length > 0 ? `${pathText(path)}: expected` : "Expected";
  return `${lead} ${shown(expected)}, and got ${shown(given)}.`;
}
