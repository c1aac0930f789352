import { randomBytes } from "node:crypto";
import { endOfJsonString, limits } from "@scorecast/core";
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

/** Starts a string that stands in for a number. No file can hold it. */
const numberMark = randomBytes(9).toString("base64url");

/**
 * Keeps the spelling of numbers like `3.50`, by passing them through the native parser as strings.
 * Parsers written in JavaScript build a string letter by letter, in thirty times its size.
 */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  const token = /"|-?\d[\d.eE+-]*/g;
  let marked = "";
  let copied = 0;
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [written] = found;
    if (written === '"') token.lastIndex = endOfJsonString(text, found.index);
    else if (String(Number(written)) !== written) {
      marked += `${text.slice(copied, found.index)}"${numberMark}${written}"`;
      copied = token.lastIndex;
    }
  }
  return copied === 0 ? value : unmarked(JSON.parse(marked + text.slice(copied)));
}

function unmarked(value: unknown): unknown {
  if (typeof value === "string" && value.startsWith(numberMark)) {
    const written = value.slice(numberMark.length);
    return new Written(written, Number(written));
  }
  if (typeof value !== "object" || value === null) return value;
  const parent = value as Record<string, unknown>;
  for (const key of Array.isArray(value) ? value.keys() : Object.keys(value))
    parent[key] = unmarked(parent[key]);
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
