import { createReadStream } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type EvalFileSpec,
  evalFileSchema,
  InvalidSpec,
  type SpecIssue,
  specIssues,
} from "@scorecast/core";
import { asWritten } from "../as-written.ts";
import { decodeText, readWhole } from "../formats/bytes.ts";
import { refuse } from "../refuse.ts";

export interface EvalFile {
  /** As it was given. */
  path: string;
  /** The absolute folder that the file's own paths start from. */
  dir: string;
  data: EvalFileSpec;
  /** Where a path like `judges[0].rubric` is written, else its nearest ancestor. */
  locate(issuePath: string): { line: number; column: number };
  /** A line for each issue, like `eval.yaml:12: …`, in the file's order. */
  describe(issues: SpecIssue[]): string;
}

const LISTED = 100;

const unreadable: Record<string, string> = {
  ENOENT: "There is no such file. Check the path.",
  ENOTDIR: "There is no such file. Check the path.",
  EISDIR: "This is a folder. Name the eval file in it.",
  EACCES: "You may not read this file. Check its permissions.",
};

export async function readEvalFile(path: string): Promise<EvalFile> {
  const { YAML_BYTES, yamlTooLarge } = await import("../formats/parse-yaml.ts");
  const text = decodeText(path, createReadStream(path), undefined, "Save it as UTF-8.");
  const chunks = await readWhole(text, YAML_BYTES, () => refuse(path, yamlTooLarge)).catch(
    (error: NodeJS.ErrnoException) => {
      const message = unreadable[error.code ?? ""];
      if (message) refuse(path, message);
      throw error;
    },
  );
  return parseEvalFile(chunks.join(""), path);
}

/** Reads YAML or JSON. What it throws lists every problem by line, ready to print. */
export async function parseEvalFile(text: string, name: string): Promise<EvalFile> {
  const { parseYaml } = await import("../formats/parse-yaml.ts");
  const { data: written, faults, locate } = parseYaml(text);

  const list = (problems: { line: number; message: string }[]) => {
    const lines = problems
      .toSorted((a, b) => a.line - b.line)
      .map(({ line, message }) => `${name}:${line}: ${message}`);
    const unique = [...new Set(lines)];
    const more = unique.length > LISTED ? [`${name}: and ${unique.length - LISTED} more.`] : [];
    return [...unique.slice(0, LISTED), ...more].join("\n");
  };
  const describe = (issues: SpecIssue[]) =>
    list(
      issues.map(({ path, message }) => ({
        line: locate(path).line,
        message: path ? `${path}: ${message}` : message,
      })),
    );

  // One slip in the syntax sets off several faults on its line; the first names the cause.
  const causes = faults.filter(({ line }, index) => line !== faults[index - 1]?.line);
  if (causes.length > 0) throw InvalidSpec.at("", list(causes));
  if (written === null)
    refuse(`${name}:1`, 'The file is empty. Add "datasets" and a "run", or try "scorecast init".');
  const data = asWritten(evalFileSchema, written);
  const issues = specIssues(evalFileSchema, data);
  if (issues.length > 0) throw InvalidSpec.at("", describe(issues));
  return { path: name, dir: dirname(resolve(name)), data: data as EvalFileSpec, locate, describe };
}
