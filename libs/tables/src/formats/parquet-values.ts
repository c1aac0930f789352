import { isUtf8 } from "node:buffer";
import { type FileMetaData, parquetSchema, type SchemaElement, type SchemaTree } from "hyparquet";
import { mapValues, Written } from "../written.ts";
import type { FormatInput } from "./format.ts";
import { parseJson } from "./parse-json.ts";

type Reader = (value: unknown) => unknown;

const textOf = (bytes: Uint8Array) =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();

export const parsers = {
  dateFromDays: (days: number) => new Date(days * 86_400_000).toJSON()?.split("T")[0],
  jsonFromBytes: (bytes: Uint8Array) => bytes && parseJson(textOf(bytes)),
};

const asSpelled = (text: string) =>
  String(Number(text)) === text ? Number(text) : new Written(text, Number(text));

/** What the value would be in JSON Lines. pandas writes NaN for a missing number. */
function plain(value: unknown, onBinary: () => void): unknown {
  if (value === undefined || value === null || Number.isNaN(value)) return null;
  if (typeof value === "bigint") return asSpelled(String(value));
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  if (typeof value !== "object" || value instanceof Written) return value;
  if (value instanceof Date) return value.toJSON();
  if (value instanceof Uint8Array) {
    if (isUtf8(value)) return textOf(value);
    onBinary();
    return null;
  }
  if (Array.isArray(value) || ArrayBuffer.isView(value))
    return Array.from(value as unknown[], (item) => plain(item, onBinary));
  return mapValues(value as Record<string, unknown>, (item) => plain(item, onBinary));
}

/** A decimal is stored as a whole number, or as that number's bytes. */
function decimal(stored: unknown, scale: number) {
  const whole =
    stored instanceof Uint8Array
      ? BigInt.asIntN(stored.length * 8, BigInt(`0x0${Buffer.from(stored).toString("hex")}`))
      : BigInt(stored as bigint | number);
  const digits = String(whole < 0n ? -whole : whole).padStart(scale + 1, "0");
  const text = scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits;
  return asSpelled(whole < 0n ? `-${text}` : text);
}

/** 0.1 as a 32-bit number would otherwise read as 0.10000000149011612. */
function shortFloat(value: number): number {
  const short = Number(value.toPrecision(7));
  return Math.fround(short) === value ? short : value;
}

const isDecimal = ({ converted_type, scale = 0 }: SchemaElement) =>
  converted_type === "DECIMAL" && scale <= 100;

const hasLongDecimal = ({ element, children }: SchemaTree): boolean =>
  (isDecimal(element) && (element.precision ?? 0) > 15) || children.some(hasLongDecimal);

/** Gives the function that makes plain data of a column's values. It alters `metadata`. */
export function columnReaders(metadata: FileMetaData, { name, warn }: FormatInput) {
  const readers = new Map<string, Reader>();
  for (const column of parquetSchema(metadata).children) {
    const { element } = column;
    const place = `${name}, column "${element.name}"`;
    let warned = false;
    const onBinary = () => {
      if (!warned) warn(place, "Its binary values, such as images, are left out.");
      warned = true;
    };
    let read: Reader = (value) => value;
    if (isDecimal(element) && element.repetition_type !== "REPEATED") {
      // Told of a decimal, the library rounds it to a floating-point number.
      delete element.converted_type;
      read = (value) => decimal(value, element.scale ?? 0);
    } else if (hasLongDecimal(column)) warn(place, "Its decimals are rounded to about 15 digits.");
    if (element.type === "FLOAT")
      read = (value) => (typeof value === "number" ? shortFloat(value) : value);
    readers.set(element.name, (value) =>
      value === null || value === undefined ? null : plain(read(value), onBinary),
    );
  }
  return (column: string): Reader => readers.get(column) ?? (() => null);
}
