import { isRecord, type Json, largeInteger } from "@scorecast/core";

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
export const toJson = (value: unknown) => convert(value, numberOrText);

/** For data that is sent on as JSON, where a large whole number must stay a number. */
export const toExactJson = (value: unknown) =>
  convert(value, (number) => largeInteger(number.text) ?? numberOrText(number));

const numberOrText = (number: Written) => (keepsDigits(number) ? number.value : number.text);

const asPrinted = ({ text, value }: Written) =>
  typeof value === "boolean" || String(value) === text ? value : text;

function convert(value: unknown, scalar: (written: Written) => Json): Json {
  if (value instanceof Written) return scalar(value);
  if (Array.isArray(value)) return value.map((item) => convert(item, scalar));
  return isRecord(value) ? mapValues(value, (item) => convert(item, scalar)) : (value as Json);
}

/** For values that end up in a prompt: a number stays one only if it prints as it was written. */
export const toPrintedJson = (value: unknown) => convert(value, asPrinted);

/** Vars end up in prompts, and are sent on as JSON too. */
export const toVarsJson = (value: unknown) =>
  convert(value, (number) => largeInteger(number.text) ?? asPrinted(number));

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
