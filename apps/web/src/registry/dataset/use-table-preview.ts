import { useEffect, useState } from "react";
import { type Layout, type Upload, uploadFile } from "../../lib/upload-file.ts";
import { useDebounced } from "../../lib/use-debounced.ts";
import { listOf, specOf } from "../spec.ts";

export interface Reading extends Layout {
  file: File;
  fields: Record<string, string | null>;
}

interface Outcome {
  of?: Reading;
  preview?: Upload;
  error?: Error;
  columns: string[];
}

/** How the server reads a file, which it does not store. A refusal may still name the columns. */
export function useTablePreview(reading: Reading | null) {
  const [outcome, setOutcome] = useState<Outcome>({ columns: [] });
  const settled = useDebounced(reading, 200);
  useEffect(() => {
    if (!settled) return;
    const stop = new AbortController();
    const { file, ...options } = settled;
    uploadFile(file, { ...options, as: "cases", preview: true, signal: stop.signal }).then(
      (preview) => setOutcome({ of: settled, preview, columns: preview.columns }),
      (error: Error) => {
        if (stop.signal.aborted) return;
        const named = listOf(specOf(error.cause).columns).map(String);
        setOutcome((before) => ({
          of: settled,
          error,
          columns: named.length === 0 && before.of?.file === file ? before.columns : named,
        }));
      },
    );
    return () => stop.abort();
  }, [settled]);
  const shown: Outcome = outcome.of?.file === reading?.file ? outcome : { columns: [] };
  return { ...shown, pending: reading !== null && outcome.of !== reading };
}
