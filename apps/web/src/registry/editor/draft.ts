import { canonicalJson } from "@scorecast/core";
import { listOf, type Spec, specOf } from "../spec.ts";

export type Path = readonly (string | number)[];

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce(
    (value, key) => (typeof key === "number" ? listOf(value)[key] : specOf(value)[key]),
    root,
  );

/**
 * A copy with one value changed, and all else as it was. Undefined removes the value, and then a
 * list or an object that is left empty, unless that is an item of a list.
 */
export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === "number") {
    const list = listOf(root);
    if (child !== undefined || rest.length > 0) return list.toSpliced(key, 1, child ?? {});
    return list.length > 1 ? list.toSpliced(key, 1) : undefined;
  }
  const { [key]: _, ...others } = specOf(root);
  if (child !== undefined) return { ...specOf(root), [key]: child };
  return Object.keys(others).length > 0 ? others : undefined;
}

export const parsePath = (path: string): Path =>
  [...path.matchAll(/\[(\d+)]|[^.[\]]+/g)].map(([name, index]) => (index ? Number(index) : name));

/** What is no number stays text, so that validation names it. */
export function readNumber(text: string): number | string | undefined {
  if (text.trim() === "") return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** `mine` with the fields that `theirs` changed. Where both changed one, mine holds, and it `clashes`. */
export function mergeEdits(base: Spec, mine: Spec, theirs: Spec) {
  const differs = (a: Spec, b: Spec, name: string) =>
    canonicalJson([a[name]]) !== canonicalJson([b[name]]);
  const changed = Object.keys({ ...base, ...theirs }).filter(
    (name) => differs(base, theirs, name) && differs(mine, theirs, name),
  );
  const clashes = changed.filter((name) => differs(base, mine, name));
  const taken = changed.filter((name) => !clashes.includes(name));
  return {
    merged: taken.reduce((spec, name) => specOf(withValue(spec, [name], theirs[name])), mine),
    clashes,
  };
}
