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
  /** Whether a number may be spelled in a way that `JSON.parse` would not keep. */
  inexact = false;
  fault: "depth" | "line break" | undefined;
  private inString = false;
  private escaped = false;
  private digits = 0;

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
      if (code >= 0x30 && code <= 0x39) {
        if (++this.digits > 15) this.inexact = true;
        continue;
      }
      // After a digit: ".", "e" or "E".
      if (this.digits && (code === 0x2e || code === 0x65 || code === 0x45)) this.inexact = true;
      this.digits = 0;
      if (code === QUOTE) this.inString = true;
      else if (code === NEWLINE) this.lines++;
      else if (code === COLON && this.depth === 1) this.keys++;
      else if (code === 0x7b || code === 0x5b) {
        if (++this.depth > limits.jsonDepth) return this.fail("depth");
      } else if ((code === 0x7d || code === 0x5d) && --this.depth === 0) return at + 1;
    }
    return -1;
  }

  /** Parses the text that was scanned. The native parser is far faster, so it goes first. */
  parse(text: string): unknown {
    const value: unknown = JSON.parse(text);
    if (!this.inexact) return value;
    return parse(text, null, {
      parseNumber: (digits) => new Written(digits, Number(digits)),
      onDuplicateKey: ({ newValue }) => newValue,
    });
  }

  private fail(fault: JsonScanner["fault"]): number {
    this.fault = fault;
    return -1;
  }
}

/** The list or object that a cell holds as JSON, else the value itself. */
export function parseEmbedded(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  const scanner = new JsonScanner();
  if (scanner.scan(value, 0) < 0) return value;
  try {
    return scanner.parse(value);
  } catch {
    return value;
  }
}
