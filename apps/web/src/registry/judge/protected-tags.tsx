import { unwrap } from "@scorecast/client";
import { Protect, Unprotect } from "@scorecast/client/operations/registry";
import { ShieldCheck } from "lucide-react";
import { useState } from "react";
import { refresh } from "../../lib/refresh.ts";
import { useViewer } from "../../shell/viewer.tsx";
import {
  ActionDialog,
  Badge,
  Button,
  EmptyNote,
  ErrorNotice,
  Field,
  Input,
  Notice,
  Section,
  Select,
} from "../../ui/index.ts";
import type { Entry } from "../entry/use-entry.ts";
import { useEntries } from "../use-entries.ts";
import { describeProtection, type Protection, useProtections } from "./use-protections.ts";

const usual = { tag: "production", dataset: "", minKappa: 0.8, minLabels: 50, criterion: null };

export function ProtectedTags({ entry }: { entry: Entry }) {
  const { protections, error } = useProtections(entry);
  const editable = useViewer().isAdmin && !entry.shared;
  const [editing, setEditing] = useState<Protection | null>(null);
  const [lifting, setLifting] = useState<string | null>(null);
  const judge = entry.name;
  return (
    <Section
      level={3}
      title="Protected tags"
      description="A protected tag moves only to a version that names exact versions and agrees with people."
      actions={
        editable && (
          <Button icon={ShieldCheck} onClick={() => setEditing(usual)}>
            Protect a tag
          </Button>
        )
      }
    >
      <ErrorNotice error={error} retry={refresh} />
      {protections.length === 0 ? (
        <EmptyNote>No tag is protected, so any member can move them.</EmptyNote>
      ) : (
        <ul aria-label="Protected tags" className="divide-y rounded-lg border bg-surface">
          {protections.map((protection) => (
            <li key={protection.tag} className="flex flex-wrap items-center gap-2 px-3 py-2">
              <Badge tone="accent" icon={ShieldCheck}>
                {protection.tag}
              </Badge>
              <span className="wrap-anywhere flex-1 basis-56">
                Needs {describeProtection(protection)}
              </span>
              {editable && (
                <>
                  <Button size="sm" onClick={() => setEditing(protection)}>
                    Change
                  </Button>
                  <Button size="sm" onClick={() => setLifting(protection.tag)}>
                    Unprotect
                  </Button>
                </>
              )}
            </li>
          ))}
        </ul>
      )}
      {editing && (
        <ProtectDialog
          judge={judge}
          protections={protections}
          start={editing}
          onClose={() => setEditing(null)}
        />
      )}
      {lifting && (
        <ActionDialog
          danger
          title={`Unprotect ${lifting}?`}
          description="Any member will be able to move it to any version."
          submit="Unprotect tag"
          onClose={() => setLifting(null)}
          action={async (mutate) => {
            const result = await mutate(Unprotect, { judge, tag: lifting });
            unwrap(result.versionTagUnprotect, "VersionTagProtection");
          }}
        />
      )}
    </Section>
  );
}

function ProtectDialog(props: {
  judge: string;
  protections: Protection[];
  start: Protection;
  onClose: () => void;
}) {
  const { judge, start } = props;
  const { entries } = useEntries("DATASET");
  const [typed, setTyped] = useState({
    tag: start.tag,
    dataset: start.dataset,
    minKappa: String(start.minKappa),
    minLabels: String(start.minLabels),
    criterion: start.criterion ?? "",
  });
  const present = start === usual && props.protections.find(({ tag }) => tag === typed.tag.trim());
  const bind = (name: keyof typeof typed) => ({
    value: typed[name],
    onChange: ({ target }: { target: { value: string } }) =>
      setTyped({ ...typed, [name]: target.value }),
  });
  return (
    <ActionDialog
      title="Protect a tag"
      description="The bar applies to every move from now on."
      submit={present ? "Replace protection" : "Protect tag"}
      onClose={props.onClose}
      action={async (mutate) => {
        const input = {
          judge,
          tag: typed.tag.trim(),
          dataset: typed.dataset,
          minKappa: Number(typed.minKappa),
          minLabels: Number(typed.minLabels),
          criterion: typed.criterion.trim() || null,
          expectNew: start === usual && !present,
        };
        unwrap((await mutate(Protect, { input })).versionTagProtect, "VersionTagProtection");
      }}
    >
      {present && (
        <Notice tone="warn" title={`${present.tag} is protected already`}>
          It needs {describeProtection(present)}. This takes the place of that.
        </Notice>
      )}
      <div className="grid grid-cols-2 gap-3">
        <Field label="Tag" name="tag">
          <Input required readOnly={start !== usual} {...bind("tag")} />
        </Field>
        <Field label="Labelled dataset" name="dataset">
          <Select required {...bind("dataset")} options={entries?.map(({ name }) => name)}>
            <option value="">Choose a dataset…</option>
          </Select>
        </Field>
        <Field label="Least kappa" name="minKappa">
          <Input required type="number" step="any" max={1} {...bind("minKappa")} />
        </Field>
        <Field label="Least number of labels" name="minLabels">
          <Input required type="number" min={1} {...bind("minLabels")} />
        </Field>
      </div>
      <Field
        label="Criterion"
        name="criterion"
        hint="Left empty, the judge's overall score counts."
      >
        <Input {...bind("criterion")} />
      </Field>
    </ActionDialog>
  );
}
