import { limits } from "@scorecast/core";
import { parse } from "lossless-json";
import { Written } from "../written.ts";

const [QUOTE, BACKSLASH, NEWLINE, COLON] = [0x22, 0x5c, 0x0a, 0x3a];

/** Follows JSON's brackets and strings across chunks, to find where one value ends. */
export class JsonScanner {
  depth = 0;
  lines = 0;
  /** The keys of the outermost object, repeated ones included. */
  keys = 0;
  fault: "depth" | "line break" | undefined;
  private inString = false;
  private escaped = false;

  /** The index after the value's end, or -1 if it goes on past `text` or has a `fault`. */
  scan(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.inString) {
        if (code === NEWLINE) return this.fail("line break");
        if (this.escaped) this.escaped = false;
        else if (code === BACKSLASH) this.escaped = true;
        else if (code === QUOTE) this.inString = false;
        continue;
      }
      if (code === QUOTE) this.inString = true;
      else if (code === NEWLINE) this.lines++;
      else if (code === COLON && this.depth === 1) this.keys++;
      else if (code === 0x7b || code === 0x5b) {
        if (++this.depth > limits.jsonDepth) return this.fail("depth");
      } else if ((code === 0x7d || code === 0x5d) && --this.depth === 0) return at + 1;
    }
    return -1;
  }

  private fail(fault: JsonScanner["fault"]): number {
    this.fault = fault;
    return -1;
  }
}

/** The native parser is far faster, so the other reads only what has a number like `3.50`. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  for (const [, digits] of text.matchAll(/[:,[]\s*(-?\d[\d.eE+-]*)\s*(?=[,\]}])/g))
    if (String(Number(digits)) !== digits)
      return parse(text, null, {
        parseNumber: (written) => new Written(written, Number(written)),
        onDuplicateKey: ({ newValue }) => newValue,
      });
  return value;
}

/** The list or object that a cell holds as JSON, else the value itself. */
export function parseEmbedded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  if (new JsonScanner().scan(value, 0) < 0) return value;
  try {
    return parseJson(value);
  } catch {
    return value;
  }
}
