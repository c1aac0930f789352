import { dirname, isAbsolute, join } from "node:path";
import { ClientError, type Issue } from "@scorecast/client";
import type { EvalFileSpec } from "@scorecast/core";
import { readEvalFile } from "@scorecast/tables";
import { UsageError } from "../exit-codes.ts";

/** What to run: an eval file, or the one that a table and its flags amount to. */
export interface Source {
  path: string;
  spec: EvalFileSpec;
  /** The issues as the user should read them, each with its place. */
  describe(issues: Issue[]): string;
  /** Set for a table. */
  table?: { gradersGiven: boolean };
}

export async function evalFileSource(path: string): Promise<Source> {
  const { data, describe } = await readEvalFile(path);
  return { path, spec: data, describe };
}

/** A path in an eval file is relative to that file. */
export const beside = ({ path }: Source, file: string) =>
  isAbsolute(file) ? file : join(dirname(path), file);

export const wrongAt = (source: Source, path: string, message: string) =>
  new UsageError(source.describe([{ path, message }]));

/** The server's paths are those of its input, which has `runs[0].gate` for the file's `gate`. */
function pathInFile(path: string): string {
  if (/^(datasets|rubrics|models|harnesses|judges)/.test(path) || path === "")
    return path.replace(/^(datasets\[\d+\])\.upload/, "$1.file");
  const field = path
    .replace(/^runs\[\d+\]\.?/, "")
    .replace(/^outputsUpload.*/, "outputs")
    .replace(/^savedBaseline.*/, "gate.baseline");
  return field.startsWith("gate") ? field : `run${field && "."}${field}`;
}

export const describeAll = (source: Source, issues: readonly Issue[]) =>
  source.describe(issues.map(({ path, message }) => ({ path: pathInFile(path), message })));

/** Runs a request, and puts the file's line numbers on the issues that the server answers with. */
export async function located<T>(source: Source, request: () => Promise<T>): Promise<T> {
  try {
    return await request();
  } catch (error) {
    if (!(error instanceof ClientError) || error.issues.length === 0) throw error;
    throw new UsageError(describeAll(source, error.issues), { cause: error });
  }
}
