import { z } from "zod";
import { NotMeasured } from "../scores/score.ts";
import { quoted } from "./grader-kind.ts";

/** What is wrong with a pattern, as far as shows without loading the engine. It is never run here. */
export function patternProblem(source: string): string | undefined {
  const bare = source.replace(/\\[^1-9]/gs, "_").replace(/\[[^\]]{0,500}\]/g, "_");
  if (/\(\?<?[=!]|\\[1-9]/.test(bare))
    return "Patterns run in linear time (RE2 syntax), so they cannot look ahead, look behind or refer back. Rewrite it, or use a script grader.";
  try {
    new RegExp(source.replace(/\(\?[imsU-]+([:)])/g, "(?:$1").replaceAll("(?P<", "(?<"));
    return undefined;
  } catch (error) {
    return `${(error as Error).message}. Put a backslash before a character that stands for itself.`;
  }
}

export const patternSchema = z
  .string()
  .min(1)
  .max(10_000)
  .superRefine((source, context) => {
    const message = patternProblem(source);
    if (message) context.addIssue({ code: "custom", message });
  });

export interface Pattern {
  test(text: string): boolean;
  toString(): string;
}

/** Users' patterns run on re2js, whose time is linear in the text whatever the pattern. */
export async function patternCompiler(): Promise<(source: string) => Pattern> {
  const { RE2JS } = await import("re2js");
  return (source) => {
    try {
      const compiled = RE2JS.compile(RE2JS.translateRegExp(source));
      return { test: (text) => compiled.test(text), toString: () => source };
    } catch (error) {
      const reason = `The pattern ${quoted(source)} is not valid RE2 syntax: ${(error as Error).message}`;
      throw new NotMeasured("SCRIPT_FAILED", reason);
    }
  };
}

export async function matchesPattern(source: string, text: string): Promise<boolean> {
  return (await patternCompiler())(source).test(text);
}
