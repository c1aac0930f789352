import { unwrap } from "@scorecast/client";
import { Apply } from "@scorecast/client/operations/registry";
import { idSchema } from "@scorecast/core";
import { useState } from "react";
import { useDebounced } from "../lib/use-debounced.ts";
import { findVersion, useEntry } from "../registry/entry/use-entry.ts";
import { type Spec, specOf, textOf } from "../registry/spec.ts";
import { ActionDialog, Field, Input, Section, TextDiff } from "../ui/index.ts";

export type Saved = { name: string; version: string };

/** Registers a prompt as its harness's latest version, and first shows what that changes. */
export function SaveDialog(props: {
  harness: Spec;
  onSaved: (saved?: Saved) => void;
  onClose: () => void;
}) {
  const { harness, onClose } = props;
  const [id, setId] = useState(textOf(harness.id));
  const settled = useDebounced(id);
  const { entry } = useEntry("harness", idSchema.safeParse(settled).data ?? null);
  const latest = entry?.name === id && !entry.shared ? findVersion(entry, null) : undefined;
  const before = specOf(latest?.spec);
  const differing = [...new Set([...Object.keys(before), ...Object.keys(harness)])].filter(
    (name) =>
      latest && !["id", "version"].includes(name) && textOf(before[name]) !== textOf(harness[name]),
  );

  return (
    <ActionDialog
      wide
      title="Save as a version"
      description={
        latest
          ? `It follows ${id}@${latest.version}, and becomes the latest.`
          : "It becomes a new harness."
      }
      submit="Save"
      disabled={settled !== id || entry === undefined}
      onClose={onClose}
      action={async (mutate) => {
        const bundle = { harnesses: [{ ...harness, id }] };
        const { bundleApply } = await mutate(Apply, { bundle, basedOn: latest?.version });
        props.onSaved(unwrap(bundleApply, "BundleApplied").versions[0]);
      }}
    >
      <Field label="Harness" name="harnesses[0].id">
        <Input required value={id} onChange={({ target }) => setId(target.value.trim())} />
      </Field>
      {differing.map((name) => (
        <Section key={name} level={3} title={<span className="capitalize">{name}</span>}>
          <TextDiff before={textOf(before[name])} after={textOf(harness[name])} />
        </Section>
      ))}
    </ActionDialog>
  );
}
