import { createReadStream } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  type EvalFileSpec,
  entryFindings,
  evalFileSchema,
  isRecord,
  type RegistryKind,
  registryKinds,
  type SpecIssue,
  specIssues,
} from "@scorecast/core";
import { asWritten } from "../as-written.ts";
import { decodeText, readWhole } from "../formats/bytes.ts";
import { refuse } from "../refuse.ts";
import { InvalidEvalFile, type LocatedIssue } from "./invalid-eval-file.ts";

export interface EvalFile {
  /** As it was given. */
  path: string;
  /** The absolute folder that the file's own paths start from. */
  dir: string;
  data: EvalFileSpec;
  /** Where a path like `judges[0].rubric` is written, else its nearest ancestor. */
  locate(issuePath: string): { line: number; column: number };
  /** The error that gives each issue its line. */
  refusal(issues: SpecIssue[]): InvalidEvalFile;
}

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

  const withLine = (issue: SpecIssue): LocatedIssue => ({
    ...issue,
    line: locate(issue.path).line,
  });
  const refusal = (issues: SpecIssue[]) => new InvalidEvalFile(name, issues.map(withLine));

  // One slip in the syntax sets off several faults on its line; the first names the cause.
  const causes = faults
    .filter(({ line }, index) => line !== faults[index - 1]?.line)
    .map(({ line, message }) => ({ path: "", message, line }));
  if (causes.length > 0) throw new InvalidEvalFile(name, causes);
  if (written === null) {
    const message = 'The file is empty. Add "datasets" and a "run", or try "scorecast init".';
    throw new InvalidEvalFile(name, [{ path: "", message, line: 1 }]);
  }
  const data = asWritten(evalFileSchema, written);
  const issues = evalFileIssues(data);
  if (issues.length > 0) throw refusal(issues);
  return { path: name, dir: dirname(resolve(name)), data: data as EvalFileSpec, locate, refusal };
}

export function evalFileIssues(data: unknown): SpecIssue[] {
  return [...specIssues(evalFileSchema, data), ...entryIssues(data)];
}

/** What registration would refuse beyond the schema, so that one attempt lists it all. */
function entryIssues(file: unknown): SpecIssue[] {
  return Object.entries(registryKinds).flatMap(([kind, { plural }]) => {
    const entries = isRecord(file) && file[plural];
    return (Array.isArray(entries) ? entries : []).flatMap((entry, index) =>
      entryFindings(kind as RegistryKind, entry).issues.map(({ path, message }) => ({
        path: `${plural}[${index}].${path}`,
        message,
      })),
    );
  });
}
