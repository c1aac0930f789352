import { isOtlp } from "@scorecast/core";
import { isObject } from "../written.ts";

export const NOT_A_ROW = 'Each row must be an object, such as {"task": "…", "expected": "…"}.';

/** In a file that is one object, such as `{"cases": […]}`, the key of its list of rows. */
export function rowListKey(
  object: Record<string, unknown>,
  isKnown: (name: string) => boolean,
): string | undefined {
  const keys = Object.keys(object);
  const lists = keys.filter((key) => {
    const value = object[key];
    return Array.isArray(value) && value.length > 0 && value.every(isObject);
  });
  const isRow = keys.some((key) => isKnown(key) && !/^(id|metadata|tags)$/i.test(key));
  return isRow || isOtlp(object) || lists.length !== 1 ? undefined : lists[0];
}
