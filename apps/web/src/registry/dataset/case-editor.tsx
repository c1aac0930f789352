import { unwrap } from "@scorecast/client";
import { EditDraft } from "@scorecast/client/operations/drafts";
import { type CaseSpec, isRecord, parseExactJson, taskOf } from "@scorecast/core";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { formatJson } from "../../lib/format.ts";
import { useAction } from "../../lib/use-action.ts";
import { useViewer } from "../../shell/viewer.tsx";
import {
  ActionDialog,
  Button,
  ErrorNotice,
  Field,
  Input,
  Notice,
  Textarea,
} from "../../ui/index.ts";
import { listOf, type Spec, specOf, textOf } from "../spec.ts";
import { useDraft } from "./use-draft.ts";

/** The form's texts. A task that only renders the case's other fields is left to follow them. */
function textsOf({ id, task, expected, tags, ...rest }: Spec) {
  const rendered = task === taskOf(rest as CaseSpec);
  return {
    id: textOf(id),
    task: rendered ? "" : textOf(task),
    expected: textOf(expected),
    tags: listOf(tags).join(", "),
    rest: Object.keys(rest).length > 0 ? formatJson(rest) : "",
  };
}

/** Adds a case to a dataset's draft, or with `item`, changes that one. */
function CaseEditor(props: { name: string; item?: Spec; onClose: () => void }) {
  const { name, onClose } = props;
  // As it was when the editor opened, so that the server can tell if someone has changed it since.
  const [seen] = useState(props.item);
  const first = textsOf(seen ?? {});
  const [texts, setTexts] = useState(first);
  const bind = (field: keyof typeof texts) => ({
    value: texts[field],
    onChange: ({ target }: { target: { value: string } }) =>
      setTexts({ ...texts, [field]: target.value }),
  });
  const rest = texts.rest.trim() ? parseExactJson(texts.rest) : {};
  const tags = texts.tags.split(",").flatMap((tag) => tag.trim() || []);
  // What was not touched stays exactly as it is, such as a tag with a comma or an empty answer.
  const kept = (field: "expected" | "tags", typed: unknown) =>
    texts[field] === first[field] ? seen?.[field] : typed;
  const item = {
    id: texts.id.trim() || undefined,
    task: texts.task || undefined,
    expected: kept("expected", texts.expected || undefined),
    tags: kept("tags", tags.length > 0 ? tags : undefined),
    ...specOf(rest),
    ...(seen && { id: seen.id }),
  };
  return (
    <ActionDialog
      wide
      title={seen ? `Edit the case ${first.id}` : "Add a case"}
      description={`This goes into the draft of ${name}. Runs use it once the draft is saved as a version.`}
      submit="Save to the draft"
      disabled={!isRecord(rest)}
      onClose={onClose}
      action={async (mutate) => {
        const edit = { name, caseId: seen && first.id, case: item, seen };
        unwrap((await mutate(EditDraft, edit)).result, "DatasetDraft");
      }}
    >
      <Field label="Task" name="case.task">
        <Textarea
          rows={4}
          placeholder="Left empty, it follows from messages, turns or vars"
          {...bind("task")}
        />
      </Field>
      <Field label="Expected answer" name="case.expected">
        <Textarea rows={2} {...bind("expected")} />
      </Field>
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Tags" name="case.tags" hint="With commas between them.">
          <Input {...bind("tags")} />
        </Field>
        {!seen && (
          <Field label="Id" name="case.id">
            <Input placeholder="The next number" {...bind("id")} />
          </Field>
        )}
      </div>
      <Field
        label="Other fields, as JSON"
        error={isRecord(rest) ? undefined : "Write a JSON object, or nothing."}
      >
        <Textarea
          rows={Math.min(10, texts.rest.split("\n").length + 1)}
          spellCheck={false}
          className="font-mono text-xs"
          placeholder='{"metadata": {"topic": "billing"}}'
          {...bind("rest")}
        />
      </Field>
    </ActionDialog>
  );
}

export function EditCaseButton({ name, item }: { name: string; item?: Spec }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size={item ? "sm" : "md"} icon={item ? Pencil : Plus} onClick={() => setOpen(true)}>
        {item ? "Edit" : "Add a case"}
      </Button>
      {open && <CaseEditor name={name} item={item} onClose={() => setOpen(false)} />}
    </>
  );
}

/** What can be done to a dataset, or to one `item` of it. A draft changes only the latest version. */
export function DraftActions(props: { name: string; version: string; item?: Spec }) {
  const { name, item } = props;
  const caseId = textOf(item?.id);
  const { canWrite } = useViewer();
  const draft = useDraft(name, caseId);
  const { run, busy, error } = useAction(caseId);
  if (!canWrite || draft?.base.version !== props.version) return null;
  if (!item) return <EditCaseButton name={name} />;
  if (draft.change?.change === "REMOVED") return <Notice>The draft removes this case.</Notice>;

  const seen = draft.change ? specOf(draft.change.after) : item;
  const remove = () =>
    run(async (mutate) =>
      unwrap((await mutate(EditDraft, { name, caseId, seen })).result, "DatasetDraft"),
    );
  return (
    <div className="space-y-2">
      {draft.change && <Notice>The draft changes this case. Edit goes on from there.</Notice>}
      <ErrorNotice error={error} />
      <div className="flex gap-2">
        <EditCaseButton name={name} item={seen} />
        <Button size="sm" icon={Trash2} busy={busy} onClick={remove}>
          Remove
        </Button>
      </div>
    </div>
  );
}
