import type { Case, RecordedOutput } from "@scorecast/core";
import { callApi } from "./api-fetch.ts";
import { href, type UrlChanges } from "./use-url-state.ts";

export interface Upload {
  /** Null for a preview, which keeps nothing. */
  id: string | null;
  caseCount: number;
  outputCount: number;
  columns: string[];
  /** The column that fills each role. */
  mapping: { role: string; column: string }[];
  warnings: string[];
  sample: { place: string; case?: Case; output?: RecordedOutput }[];
}

export interface UploadOptions {
  as: "cases" | "outputs" | "both";
  fields?: Record<string, string | string[]>;
  encoding?: string;
  preview?: boolean;
  signal?: AbortSignal;
}

/** Sends a table as it is: the server has the one reader. Throws a `ClientError`. */
export async function postFile<Answer>(
  path: string,
  file: File,
  query: UrlChanges,
  signal?: AbortSignal,
): Promise<Answer> {
  const response = await callApi(href(path, { filename: file.name, ...query }), {
    method: "POST",
    headers: { "content-type": "application/octet-stream" },
    body: file,
    signal,
  });
  return response.json();
}

export function uploadFile(file: File, options: UploadOptions): Promise<Upload> {
  const query = {
    as: options.as,
    fields: options.fields && JSON.stringify(options.fields),
    encoding: options.encoding,
    preview: options.preview ? "true" : null,
  };
  return postFile("/api/uploads", file, query, options.signal);
}
