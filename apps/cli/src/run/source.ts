import { dirname, isAbsolute, join } from "node:path";
import { ClientError, type Issue } from "@scorecast/client";
import type { EvalFileSpec } from "@scorecast/core";
import {
  describeIssue,
  isPromptfooConfig,
  readEvalFile,
  readPromptfooConfig,
} from "@scorecast/tables";
import { warn } from "../terminal/output.ts";

/** What to run: an eval file, or the one that a table and its flags amount to. */
export interface Source {
  path: string;
  spec: EvalFileSpec;
  /** The error that tells the user of the issues, each with its place. */
  refusal(issues: Issue[]): Error;
  /** Set for a table. */
  table?: { gradersGiven: boolean };
}

export async function evalFileSource(path: string) {
  const { data, refusal } = await readEvalFile(path);
  return { path, spec: data, refusal } satisfies Source;
}

/** An eval file, or the one that a promptfoo config amounts to, with what to tell of that. */
export async function specSource(path: string) {
  if (!(await isPromptfooConfig(path))) return { ...(await evalFileSource(path)), warnings: [] };
  return { path, ...(await readPromptfooConfig(path, { env: process.env })) };
}

/** The same, for a command that only prints its warnings. */
export async function warnedSource(path: string): Promise<Source> {
  const source = await specSource(path);
  warn(source.warnings.map((warning) => describeIssue(path, warning)));
  return source;
}

/** A path in an eval file is relative to that file. */
export const beside = ({ path }: Source, file: string) =>
  isAbsolute(file) ? file : join(dirname(path), file);

export const wrongAt = (source: Source, path: string, message: string) =>
  source.refusal([{ path, message }]);

/** The server's paths are those of its input, which has `runs[0].gate` for the file's `gate`. */
function pathInFile(path: string): string {
  if (/^(datasets|rubrics|models|harnesses|judges|monitors)/.test(path) || path === "")
    return path.replace(/^(datasets\[\d+\])\.upload/, "$1.file");
  const field = path
    .replace(/^runs\[\d+\]\.?/, "")
    .replace(/^outputsUpload.*/, "outputs")
    .replace(/^against\.outputs.*/, "against")
    .replace(/^savedBaseline.*/, "gate.baseline");
  return field.startsWith("gate") ? field : `run${field && "."}${field}`;
}

export const inFile = (issues: readonly Issue[]) =>
  issues.map(({ path, message }) => ({ path: pathInFile(path), message }));

/** Runs a request, and puts the file's line numbers on the issues that the server answers with. */
export async function located<T>(source: Source, request: () => Promise<T>): Promise<T> {
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof ClientError) || error.issues.length === 0) throw error;
    // The scorecard to re-score is named on the command line, not in the file.
    if (error.issues.every(({ path }) => path === "id")) throw error;
    throw source.refusal(inFile(error.issues));
  }
}
