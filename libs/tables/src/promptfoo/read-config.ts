import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import { isRecord, parseExactJson } from "@scorecast/core";
import type { TranslateOptions } from "./translate-config.ts";

/** By its name, or by providers at its top level, which neither a table nor an eval file has. */
export async function isPromptfooConfig(path: string): Promise<boolean> {
  if (/^promptfooconfig\b.*\.(ya?ml|json|[cm]?[jt]s)$/i.test(basename(path))) return true;
  if (!/\.(json|ya?ml)$/i.test(path)) return false;
  // Whoever reads the file next says why it cannot be read.
  const head = await text(createReadStream(path, { end: 2 ** 20 })).catch(() => "");
  const content = head.replace(/[\0\ufffd]/g, "");
  const json = /^\s*\{/.test(content) && parseExactJson(content);
  const keys = isRecord(json) ? Object.keys(json) : content.match(/^\w+(?= *:)/gm);
  const has = (...names: string[]) => names.some((name) => keys?.includes(name));
  return has("providers", "targets") && has("prompts", "tests");
}

/** Loads on demand, as it brings a template engine. */
export async function readPromptfooConfig(path: string, options: TranslateOptions) {
  return (await import("./translate-config.ts")).translateConfig(path, options);
}
