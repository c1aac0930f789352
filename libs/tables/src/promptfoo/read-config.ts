import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import type { TranslateOptions } from "./translate-config.ts";

/** By its name, or by providers at its top level, which neither a table nor an eval file has. */
export async function isPromptfooConfig(path: string): Promise<boolean> {
  if (/^promptfooconfig\b.*\.(ya?ml|json|[cm]?[jt]s)$/i.test(basename(path))) return true;
  if (!/\.(json|ya?ml)$/i.test(path)) return false;
  // Whoever reads the file next says why it cannot be read.
  const head = await text(createReadStream(path, { end: 2 ** 20 })).catch(() => "");
  const content = head.replace(/[\0\ufffd]/g, "");
  const isJson = /^\s*\{/.test(content);
  const has = (keys: string) =>
    new RegExp(isJson ? `"(${keys})"\\s*:` : `^["']?(${keys})["']?\\s*:`, "m").test(content);
  const isEvalFile = isJson && has("datasets|harnesses");
  return has("providers|targets") && has("prompts|tests") && !isEvalFile;
}

/** Loads on demand, as it brings a template engine. */
export async function readPromptfooConfig(path: string, options: TranslateOptions) {
  return (await import("./translate-config.ts")).translateConfig(path, options);
}
