import { jsonrepair } from "jsonrepair";
import { isRecord } from "../json.ts";
import { limits } from "../limits.ts";
import { reasoningTags } from "../traces/without-reasoning.ts";

export interface FoundObject {
  source: string;
  /** Undefined when it starts like an object, but is not closed or cannot be mended. */
  value: Record<string, unknown> | undefined;
  /** Some object in it gives one key twice, and parsing would keep only the last. */
  repeatsKey: boolean;
  /** It stands before a closing reasoning tag that nothing opened. */
  draft: boolean;
}

const landmark = new RegExp(
  `\\{\\s*(?:["'“]|[\\w.-]+\\s*:|/[/*])|[<[](/?)(${reasoningTags})[>\\]]`,
  "gi",
);
const endsString = /[ \t]*(?:[,:}\]\r\n]|\/[/*]|$)/y;
const endsKey = /\s*:/y;

/** Mending is not linear, and verdicts are short, so only this much of a reply is ever mended. */
const mendableChars = 64_000;
const mostObjects = 1000;

/**
 * The outermost JSON objects in a reply, less those in reasoning blocks. Null for a reply so tangled
 * that reading it would take more than a few passes.
 */
export function findObjects(reply: string): FoundObject[] | null {
  const found: FoundObject[] = [];
  let drafts = 0;
  let work = 4 * reply.length + 100_000;
  let mendable = mendableChars;

  landmark.lastIndex = 0;
  for (let match = landmark.exec(reply); match; match = landmark.exec(reply)) {
    const { index, 1: closes, 2: tag } = match;
    if (closes) {
      drafts = found.length;
    } else if (tag) {
      // In mid-sentence a tag is being talked about, not opened.
      if (!/(^|[\n}>])[ \t]*$/.test(reply.slice(Math.max(0, index - 40), index))) continue;
      const closing = new RegExp(`[<[]/${tag}[>\\]]`, "gi");
      closing.lastIndex = index;
      if (!closing.test(reply)) break;
      landmark.lastIndex = closing.lastIndex;
    } else {
      const { end, repeatsKey } = measureObject(reply, index);
      const source = reply.slice(index, end);
      work -= source.length;
      if (work < 0 || found.length === mostObjects) return null;
      let value = end === undefined ? undefined : parse(() => source);
      if (end !== undefined && !value && source.length <= mendable) {
        mendable -= source.length;
        value = parse(() => jsonrepair(source));
      }
      found.push({ source, value, repeatsKey, draft: false });
      // A stray brace in prose must not hide what follows it.
      landmark.lastIndex = index + (value ? source.length : 1);
    }
  }
  return found.map((object, index) => ({ ...object, draft: index < drafts }));
}

function parse(json: () => string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json());
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function measureObject(text: string, start: number): { end?: number; repeatsKey: boolean } {
  const keys: (Set<string> | undefined)[] = [];
  let repeatsKey = false;
  let previous = "";
  for (let at = start; at < text.length && keys.length <= limits.jsonDepth; at++) {
    const char = text.charAt(at);
    if (char === "{") {
      keys.push(undefined);
    } else if (char === "}") {
      keys.pop();
      if (keys.length === 0) return { end: at + 1, repeatsKey };
    } else if (char === '"' || (char === "'" && "{[,:".includes(previous))) {
      const end = endOfString(text, at);
      if (follows(endsKey, text, end + 1)) {
        const key = text.slice(at + 1, end).toLowerCase();
        const seen = keys.pop() ?? new Set();
        repeatsKey ||= key !== "reason" && seen.has(key);
        keys.push(seen.add(key));
      }
      at = end;
    }
    if (char > " ") previous = char;
  }
  return { repeatsKey };
}

/** Models leave quotes unescaped, so a quote ends a string only where JSON could go on. */
function endOfString(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === text[start] && follows(endsString, text, at + 1)) return at;
  }
  return text.length;
}

function follows(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}
