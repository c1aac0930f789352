import { useEffect, useState } from "react";
import { type Layout, type Upload, type UploadOptions, uploadFile } from "./upload-file.ts";
import { useDebounced } from "./use-debounced.ts";

export interface Reading extends Layout {
  file: File;
  fields: Record<string, string | null>;
}

/** What a refusal may say too, so that the person can choose something else. */
type Found = Pick<Upload, "columns" | "mapping" | "sheets">;

interface Outcome extends Found {
  of?: Reading;
  upload?: Upload;
  error?: Error;
}

const nothing: Outcome = { columns: [], mapping: [] };

/** Sends a file whenever its reading changes. While that is `pending`, the last outcome stays. */
export function useTableReading(
  reading: Reading | null,
  { as, preview }: Pick<UploadOptions, "as" | "preview">,
) {
  const [outcome, setOutcome] = useState(nothing);
  const settled = useDebounced(reading, 250);
  useEffect(() => {
    if (!settled) return;
    const stop = new AbortController();
    const { file, ...options } = settled;
    uploadFile(file, { ...options, as, preview, signal: stop.signal }).then(
      (upload) => setOutcome({ ...upload, of: settled, upload }),
      (error: Error) => {
        if (stop.signal.aborted) return;
        const found: Partial<Found> = error.cause ?? {};
        setOutcome((last) => {
          const { columns, sheets } = last.of?.file === file ? last : nothing;
          return { columns, sheets, mapping: [], ...found, of: settled, error };
        });
      },
    );
    return () => stop.abort();
  }, [settled, as, preview]);
  const shown = outcome.of?.file === reading?.file ? outcome : nothing;
  return { ...shown, pending: reading !== null && outcome.of !== reading };
}

export type TableReading = ReturnType<typeof useTableReading>;
