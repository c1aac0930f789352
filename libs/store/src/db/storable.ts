/** Postgres stores neither NUL nor half a surrogate pair; each becomes U+FFFD. */
export function storableText(text: string): string {
  return text.toWellFormed().replaceAll("\0", "\ufffd");
}

// JSON.stringify escapes exactly those characters. An escaped backslash is matched too, so that
// the text `\u0000` is left alone.
const unstorableEscape = /\\(?:\\|u0000|ud[89a-f][0-9a-f]{2})/g;

/** JSON text that a `json` or `jsonb` column accepts, by the rule of `storableText`. */
export function storableJson(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes("\\u")) return text;
  return text.replace(unstorableEscape, (match) => (match.length === 2 ? match : "\ufffd"));
}

/** A copy of `value` by the same rule, for entities. */
export function storable<T>(value: T): T {
  return JSON.parse(storableJson(value)) as T;
}

/** Postgres rejects a malformed uuid with an error, where the caller wants "not found". */
export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}

/** A pattern for `ilike` that finds `text` as it is, without the white space around it. */
export function containing(text: string): string {
  return `%${storableText(text.trim()).replace(/[\\%_]/g, "\\$&")}%`;
}
