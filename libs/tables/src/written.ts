import { isRecord, type Json } from "@scorecast/core";

/** An unquoted number or boolean, with its spelling: `3.50` and `0042` may be meant as text. */
export class Written {
  constructor(
    readonly text: string,
    readonly value: number | boolean,
  ) {}
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return isRecord(value) && !(value instanceof Written);
}

export function isScalar(value: unknown): boolean {
  return value instanceof Written || typeof value !== "object";
}

export function mapValues<T>(
  object: Record<string, unknown>,
  convert: (value: unknown, key: string) => T,
): Record<string, T> {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [key, convert(value, key)]),
  );
}

const significant = (text: string) => text.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");

function keepsDigits({ text, value }: Written): boolean {
  if (typeof value === "boolean") return true;
  if (!Number.isFinite(value) || /^[+-]?0[\dxo]/.test(text) || text.length > 400) return false;
  return significant(text) === significant(String(value));
}

/** Plain data. A number that would lose digits becomes text. */
export function toJson(value: unknown, keeps = keepsDigits): Json {
  if (value instanceof Written) return keeps(value) ? value.value : value.text;
  if (Array.isArray(value)) return value.map((item) => toJson(item, keeps));
  return isRecord(value) ? mapValues(value, (item) => toJson(item, keeps)) : (value as Json);
}

/** For values that end up in a prompt: a number stays one only if it prints as it was written. */
export function toPrintedJson(value: unknown): Json {
  return toJson(value, ({ text, value }) => typeof value === "boolean" || String(value) === text);
}

/** A scalar as it was written; a list or an object as JSON. */
export function toText(value: unknown): string {
  if (typeof value === "string") return value;
  return value instanceof Written ? value.text : stringify(value);
}

function stringify(value: unknown): string {
  if (value instanceof Written) {
    if (typeof value.value === "boolean") return String(value.value);
    const isJson = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(value.text);
    return isJson ? value.text : JSON.stringify(value.text);
  }
  if (Array.isArray(value)) return `[${value.map(stringify).join(",")}]`;
  if (!isRecord(value)) return JSON.stringify(value);
  const pairs = Object.entries(value).map(([k, v]) => `${JSON.stringify(k)}:${stringify(v)}`);
  return `{${pairs.join(",")}}`;
}
