import { useCallback, useEffect, useState } from "react";
import { countOf, formatCount } from "../lib/format.ts";
import { inPageWords } from "../lib/page-words.ts";
import { postFile } from "../lib/upload-file.ts";
import { useAction } from "../lib/use-action.ts";
import { useDebounced } from "../lib/use-debounced.ts";
import {
  ActionDialog,
  Button,
  Checkbox,
  ErrorNotice,
  Field,
  FileDrop,
  Input,
  Notice,
} from "../ui/index.ts";
import { type Sitting, undoChange } from "./review.ts";

export interface Imported extends Record<"count" | "added" | "replaced" | "unchanged", number> {
  changeId: string | null;
  warnings: string[];
}

const counts = ({ added, replaced, unchanged }: Imported) =>
  `${formatCount(added)} new, ${formatCount(replaced)} replaced, ${formatCount(unchanged)} unchanged`;

const warningsOf = ({ warnings }: Imported) => warnings.map(inPageWords).join("\n");

/** It tries the file first, so that the button says what would be replaced. */
export function ImportDialog(
  props: Sitting & { onImported: (imported: Imported) => void; onClose: () => void },
) {
  const { scorecard, choices, question } = props;
  const path = `/api/scorecards/${scorecard.id}/labels`;
  const { metric } = choices;
  const [given, setGiven] = useState({
    file: null as File | null,
    author: "",
    randomSample: false,
  });
  const [tried, setTried] = useState<{ of: typeof given; outcome: Imported | null } | null>(null);
  const send = useCallback(
    ({ file, author, randomSample }: typeof given, dryRun?: "true", signal?: AbortSignal) => {
      if (!file) throw new Error("Choose a file first.");
      const query = {
        metric,
        question,
        author: author.trim(),
        dryRun,
        randomSample: String(randomSample),
      };
      return postFile<Imported>(path, file, query, signal);
    },
    [path, metric, question],
  );
  const settled = useDebounced(given, 200);
  useEffect(() => {
    if (!settled.file) return;
    const stop = new AbortController();
    // The button tries again, and shows why that fails.
    send(settled, "true", stop.signal)
      .catch(() => null)
      .then((outcome) => stop.signal.aborted || setTried({ of: settled, outcome }));
    return () => stop.abort();
  }, [settled, send]);
  const preview = tried?.of === given ? tried.outcome : null;
  return (
    <ActionDialog
      title="Import labels"
      description={`A table with the columns case and label (${choices.labels.join(", ")}), and optionally trial, question and author. If any row is wrong, none is stored.`}
      submit={preview?.replaced ? `Replace ${countOf(preview.replaced, "label")}` : "Import"}
      danger={Boolean(preview?.replaced)}
      disabled={given.file !== null && tried?.of !== given}
      onClose={props.onClose}
      action={async () => {
        const outcome = preview ?? (await send(given, "true"));
        setTried({ of: given, outcome });
        if (!preview && outcome.replaced > 0)
          throw new Error("Nothing is stored yet, as this would replace labels.");
        props.onImported(await send(given));
      }}
    >
      <FileDrop
        label="Table of labels"
        file={given.file}
        onFile={(file) => setGiven({ ...given, file })}
      />
      <Field
        label="Author"
        name="author"
        hint="Of the rows that name none. Left empty, they are yours."
      >
        <Input
          value={given.author}
          maxLength={100}
          onChange={({ target }) => setGiven({ ...given, author: target.value })}
        />
      </Field>
      <Checkbox
        label="These outputs were drawn at random, so they can correct the rate"
        checked={given.randomSample}
        onChange={({ target }) => setGiven({ ...given, randomSample: target.checked })}
      />
      {preview && (
        <Notice
          tone={preview.warnings.length > 0 ? "warn" : "neutral"}
          title={`It would be: ${counts(preview)}`}
        >
          {warningsOf(preview)}
        </Notice>
      )}
    </ActionDialog>
  );
}

export function ImportNotice({ imported, onUndone }: { imported: Imported; onUndone: () => void }) {
  const { run, busy, error } = useAction(imported);
  const { changeId } = imported;
  return (
    <>
      <Notice
        tone={imported.warnings.length > 0 ? "warn" : "pass"}
        title={`Imported ${countOf(imported.count, "label")}: ${counts(imported)}`}
        action={
          changeId && (
            <Button
              size="sm"
              busy={busy}
              onClick={() => run((mutate) => undoChange(mutate, changeId).then(onUndone))}
            >
              Undo the import
            </Button>
          )
        }
      >
        {warningsOf(imported)}
      </Notice>
      <ErrorNotice error={error} />
    </>
  );
}
