import validSemver from "semver/functions/valid.js";

/** `id`, `id@1.2.0`, `id@tag`, or the same as an object. */
export type Ref = string | { id: string; version?: string | undefined };

export interface ParsedRef {
  name: string;
  /** A version or a tag. Absent for a bare id. */
  selector?: string | undefined;
}

export function parseRef(ref: Ref): ParsedRef {
  if (typeof ref !== "string") return { name: ref.id, selector: ref.version };
  const at = ref.indexOf("@");
  return at < 0 ? { name: ref } : { name: ref.slice(0, at), selector: ref.slice(at + 1) };
}

export function formatRef(ref: Ref): string {
  const { name, selector } = parseRef(ref);
  return selector === undefined ? name : `${name}@${selector}`;
}

/** A judge's ref, which may end in `as <id>`. */
export function parseSelection(selection: string): { ref: string; id: string } {
  const [ref = "", keyword, alias, ...rest] = selection.trim().split(/\s+/);
  if (keyword === "as" && alias && rest.length === 0) return { ref, id: alias };
  return { ref: selection.trim(), id: parseRef(selection.trim()).name };
}

/** `1` and `1.2` mean `1.0.0` and `1.2.0`. Null for what is no version, such as a tag. */
export function normalizeVersion(text: string): string | null {
  if (/^\d+$/.test(text)) return validSemver(`${text}.0.0`);
  if (/^\d+\.\d+$/.test(text)) return validSemver(`${text}.0`);
  return validSemver(text) === text ? text : null;
}
