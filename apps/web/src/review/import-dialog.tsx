import { useState } from "react";
import { postFile } from "../lib/upload-file.ts";
import { ActionDialog, FileDrop } from "../ui/index.ts";
import type { Sitting } from "./review.ts";

export interface Imported {
  count: number;
  warnings: string[];
}

export function ImportDialog(
  props: Sitting & { onImported: (imported: Imported) => void; onClose: () => void },
) {
  const { scorecard, choices, author } = props;
  const [file, setFile] = useState<File | null>(null);
  return (
    <ActionDialog
      title="Import labels"
      description={`A table with the columns case and label (${choices.labels.join(", ")}), and optionally trial, question and author. If any row is wrong, none is stored.`}
      submit="Import"
      onClose={props.onClose}
      action={async () => {
        if (!file) throw new Error("Choose a file first.");
        const path = `/api/scorecards/${scorecard.id}/labels`;
        props.onImported(await postFile<Imported>(path, file, { metric: choices.metric, author }));
      }}
    >
      <FileDrop label="Table of labels" file={file} onFile={setFile} />
    </ActionDialog>
  );
}
