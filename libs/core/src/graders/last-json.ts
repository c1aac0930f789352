import { parseJsonText } from "../json.ts";

/** Bounds the work on output that is nothing but brackets. */
const scanBudget = 20_000_000;

/** The last object or list in a program's output that ends a line, whatever was logged before. */
export function lastJson(text: string): unknown {
  let budget = scanBudget;
  const ends = [...text.matchAll(/[}\]](?=[ \t\r]*(?:\n|$))/g)].map(({ index }) => index);
  for (const end of ends.slice(-1000).reverse()) {
    const start = openingOf(text, end);
    const value = start < 0 ? undefined : parseJsonText(text.slice(start, end + 1));
    if (value !== undefined) return value;
    // Something that opens a line like JSON is a broken result: neither a part of it nor an
    // earlier line may take its place.
    if (start >= 0 && /^[[{]\s*["'{]/.test(text.slice(start, start + 100))) return undefined;
    budget -= end - start;
    if (budget < 0) break;
  }
  return undefined;
}

/** Where the bracket at `end` was opened, or -1. */
function openingOf(text: string, end: number): number {
  let depth = 0;
  let inString = false;
  for (let at = end; at >= 0; at--) {
    const char = text[at];
    if (char === '"') {
      let slashes = 0;
      while (text[at - 1 - slashes] === "\\") slashes++;
      if (slashes % 2 === 0) inString = !inString;
    } else if (inString) {
      if (char === "\n") return -1;
    } else if (char === "}" || char === "]") depth++;
    else if ((char === "{" || char === "[") && --depth === 0) return at;
  }
  return -1;
}
