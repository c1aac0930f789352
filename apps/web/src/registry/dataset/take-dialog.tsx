import { type ResultOf, unwrap, type VariablesOf } from "@scorecast/client";
import { TakeCases } from "@scorecast/client/operations/drafts";
import { ListPlus, Target } from "lucide-react";
import { useId, useState } from "react";
import { countOf } from "../../lib/format.ts";
import { useViewer } from "../../shell/viewer.tsx";
import {
  ActionDialog,
  Button,
  ButtonLink,
  Checkbox,
  Dialog,
  Field,
  Input,
} from "../../ui/index.ts";
import { registryHref } from "../kinds.ts";
import { useEntries } from "../use-entries.ts";

type Taken = Extract<ResultOf<typeof TakeCases>["result"], { created: boolean }> & { name: string };

interface Taking {
  scorecard: { id: string; plan: { dataset: { name: string } } };
  chosen: Pick<VariablesOf<typeof TakeCases>["input"], "caseIds" | "trial" | "filter">;
  /** What is chosen, in words. By default one case. */
  what?: string;
  /** The output is to be expected, by default in the scorecard's own dataset. */
  asExpected?: boolean;
}

/** Puts cases of a scorecard in a dataset. */
export function TakeButton({ size = "sm", ...props }: Taking & { size?: "sm" | "md" }) {
  const { canWrite } = useViewer();
  const [open, setOpen] = useState(false);
  const [taken, setTaken] = useState<Taken>();
  if (!canWrite) return null;
  return (
    <>
      <Button size={size} icon={props.asExpected ? Target : ListPlus} onClick={() => setOpen(true)}>
        {props.asExpected ? "Take as expected" : "Add to a dataset"}
      </Button>
      {open && <TakeDialog {...props} onTaken={setTaken} onClose={() => setOpen(false)} />}
      {taken && !open && <TakenDialog taken={taken} onClose={() => setTaken(undefined)} />}
    </>
  );
}

function TakeDialog(props: Taking & { onTaken: (taken: Taken) => void; onClose: () => void }) {
  const { scorecard, what = "this case", onClose } = props;
  const list = useId();
  const { entries } = useEntries("DATASET");
  const [name, setName] = useState(props.asExpected ? scorecard.plan.dataset.name : "");
  const [outputAsExpected, setOutputAsExpected] = useState(props.asExpected ?? false);

  const isNew = name && entries?.every((entry) => entry.name !== name);
  return (
    <ActionDialog
      title={
        props.asExpected ? "Take the output as the expected answer" : `Add ${what} to a dataset`
      }
      description={`${isNew ? "This makes the dataset's first version" : "The change goes into the dataset's draft"}. This scorecard stays as it is.`}
      submit={isNew ? "Create the dataset" : "Add to the draft"}
      onClose={onClose}
      action={async (mutate) => {
        const input = { name, scorecardId: scorecard.id, ...props.chosen, outputAsExpected };
        const { result } = await mutate(TakeCases, { input });
        props.onTaken({ ...unwrap(result, "DatasetCasesTaken"), name });
      }}
    >
      <Field label="Dataset" name="id" hint="Choose one, or type a new id.">
        <Input
          required
          list={list}
          value={name}
          onChange={({ target }) => setName(target.value.trim())}
        />
        <datalist id={list}>
          {entries?.map((entry) => (
            <option key={entry.name} value={entry.name} />
          ))}
        </datalist>
      </Field>
      {!props.asExpected && (
        <Checkbox
          label="Take the output as the expected answer"
          checked={outputAsExpected}
          onChange={({ target }) => setOutputAsExpected(target.checked)}
        />
      )}
    </ActionDialog>
  );
}

function TakenDialog({ taken, onClose }: { taken: Taken; onClose: () => void }) {
  const { name, created } = taken;
  const drafted = !created && taken.added + taken.changed > 0;
  return (
    <Dialog
      title={created ? `Created ${name}` : drafted ? `In the draft of ${name}` : "Nothing changed"}
      description={
        describe(taken) + (drafted ? " Runs see this once the draft is saved as a version." : "")
      }
      onClose={onClose}
      footer={
        <>
          <ButtonLink href={registryHref("dataset", { name, tab: drafted ? "draft" : null })}>
            {drafted ? "Open the draft" : "Open the dataset"}
          </ButtonLink>
          <Button variant="primary" onClick={onClose}>
            Done
          </Button>
        </>
      }
    />
  );
}

function describe({ added, changed, unchanged, withoutOutput }: Taken): string {
  const parts = Object.entries({
    added,
    "with a new expected answer": changed,
    "already there": unchanged,
    "left out, with no output": withoutOutput,
  }).filter(([, count]) => count > 0);
  return `${parts.map(([words, count]) => `${countOf(count, "case")} ${words}`).join("; ")}.`;
}
