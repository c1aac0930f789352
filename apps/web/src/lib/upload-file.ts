import type { Upload as StoredUpload } from "@scorecast/client";
import type { Case, RecordedOutput } from "@scorecast/core";
import { callApi } from "./api-fetch.ts";
import { href, type UrlChanges } from "./use-url-state.ts";

export interface Upload extends Omit<StoredUpload, "id"> {
  /** Null for a preview, which keeps nothing. */
  id: string | null;
  /** Of a workbook. */
  sheets?: { names: string[]; read?: string };
  sample: { place: string; case?: Case; output?: RecordedOutput }[];
}

/** How a file is laid out. An empty text is the default. */
export interface Layout {
  encoding?: string;
  sheet?: string;
  header?: boolean;
  rows?: string;
}

export interface UploadOptions extends Layout {
  as: "cases" | "outputs" | "both";
  /** Null says that no column has the role. */
  fields?: Record<string, string | string[] | null>;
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
    sheet: options.sheet,
    header: options.header === false ? "false" : null,
    rows: options.rows,
    preview: options.preview ? "true" : null,
  };
  return postFile("/api/uploads", file, query, options.signal);
}
