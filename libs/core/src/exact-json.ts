// JavaScript rounds whole numbers past 2^53, and ids are often that large. So between reading JSON
// and writing it, such a number is `{"$int": "9007199254740993"}`, which no parser on the way harms.
import { endOfJsonString, isRecord, type Json } from "./json.ts";

const isLarge = (written: string) =>
  /^-?[1-9]\d{15,}$/.test(written) && !Number.isSafeInteger(Number(written));

/** The stand-in for a number as it was written, if it is a whole one that needs it. */
export function largeInteger(written: string): Json | undefined {
  return isLarge(written) ? { $int: written } : undefined;
}

/** The digits of a value that is such a stand-in. */
export function digitsOf(value: unknown): string | undefined {
  if (!isRecord(value) || typeof value.$int !== "string") return undefined;
  return isLarge(value.$int) && Object.keys(value).length === 1 ? value.$int : undefined;
}

/** `JSON.parse` that rounds no whole number. Undefined if the text is not JSON. */
export function parseExactJson(text: string): Json | undefined {
  try {
    const value: Json = JSON.parse(text);
    const marked = markLargeIntegers(text);
    return marked === text ? value : JSON.parse(marked);
  } catch {
    return undefined;
  }
}

/** JSON text with a stand-in for each number that `JSON.parse` would round. */
export function markLargeIntegers(json: string): string {
  if (!/\d{16}/.test(json)) return json;
  const token = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let copied = 0;
  for (let found = token.exec(json); found; found = token.exec(json)) {
    if (found[0] === '"') token.lastIndex = endOfJsonString(json, found.index);
    else if (isLarge(found[0])) {
      marked += `${json.slice(copied, found.index)}{"$int":"${found[0]}"}`;
      copied = token.lastIndex;
    }
  }
  return marked + json.slice(copied);
}

/** `JSON.stringify` that writes each stand-in as its number. */
export function exactJson(value: unknown, indent?: number): string {
  // Within a string a quote is escaped, so no user's text can match.
  return (JSON.stringify(value, null, indent) ?? "").replace(
    /\{\s*"\$int": ?"(-?[1-9]\d{15,})"\s*\}/g,
    "$1",
  );
}

/** Text as it is, and any other value as JSON. */
export function jsonAsText(value: unknown): string {
  return typeof value === "string" ? value : exactJson(value);
}
