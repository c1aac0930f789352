import { type GraderSpec, monitorDefaults } from "@scorecast/core";
import { useEffect, useState } from "react";
import { issueAt } from "../../lib/error-message.ts";
import { Field, Input, Section } from "../../ui/index.ts";
import { draftOf, type GraderDraft } from "../scorers/grader-drafts.ts";
import { GraderList } from "../scorers/grader-list.tsx";
import { JudgeFields } from "../scorers/judge-fields.tsx";
import { listOf, refText, specOf, textOf } from "../spec.ts";
import { FieldGroup, JsonField, NumberField, TextField, Warning } from "./spec-fields.tsx";
import { useCurrentEditor, useSpecField } from "./use-editor.ts";

const row = "grid gap-3 @md:grid-cols-3";

export function MonitorForm() {
  const judges = useSpecField(["judges"]);
  return (
    <>
      <FieldGroup title="Traces" hint="Left empty, it watches every trace of the workspace.">
        <div className="grid gap-3 @md:grid-cols-2">
          <TextField path={["filter", "service"]} label="Service" placeholder="Any" />
          <TextField path={["filter", "name"]} label="Root span's name" placeholder="Any" />
        </div>
        <JsonField
          path={["filter", "attributes"]}
          label="Attributes, as JSON"
          placeholder='{ "deployment.environment": "prod" }'
        />
        <div className={row}>
          <NumberField
            path={["sample"]}
            label="Share scored"
            placeholder="1"
            hint="0.1 is a tenth."
          />
          <NumberField
            path={["settleSec"]}
            label="Quiet time (s)"
            placeholder={`${monitorDefaults.settleSec}`}
            hint="Make it longer than your app's slowest step."
          />
          <NumberField path={["budgetUsdPerDay"]} label="Daily budget ($)" placeholder="None" />
        </div>
        <NamesField name="splitBy" label="Split by" placeholder={monitorDefaults.splitBy.join()} />
      </FieldGroup>
      <div className="space-y-4 border-t pt-4">
        <JudgeFields
          refs={listOf(judges.value).map(refText)}
          onChange={(refs) => judges.set(refs.length > 0 ? refs : undefined)}
          error={judges.error}
        />
        {judges.warning && <Warning>{judges.warning}</Warning>}
        <Graders />
        <NamesField name="required" label="Required metrics" placeholder="judge:quality:tone" />
      </div>
      <FieldGroup title="Alerts" hint="With all three empty, it raises none.">
        <div className={row}>
          <NumberField
            path={["alert", "minPassRate"]}
            label="Least pass rate"
            hint="0.9 is 90%. It alerts on strong evidence of less."
          />
          <NumberField
            path={["alert", "noTrafficSec"]}
            label="With no traffic for (s)"
            placeholder={`${monitorDefaults.noTrafficSec}`}
            hint="0 for never."
          />
          <NumberField
            path={["alert", "noScoresSec"]}
            label="With no scores for (s)"
            placeholder={`${monitorDefaults.noScoresSec}`}
            hint="0 for never."
          />
        </div>
      </FieldGroup>
    </>
  );
}

function NamesField({
  name,
  label,
  placeholder,
}: Record<"name" | "label" | "placeholder", string>) {
  const { value, set, error } = useSpecField([name]);
  return (
    <Field label={label} hint="Separate several with commas." error={error}>
      <Input
        placeholder={placeholder}
        defaultValue={listOf(value).join(", ")}
        onChange={({ target }) => set(target.value.match(/[^\s,]+/g) ?? undefined)}
      />
    </Field>
  );
}

function Graders() {
  const { validation, setUnreadable } = useCurrentEditor();
  const { value, set } = useSpecField(["graders"]);
  // Each keeps the fields that its card does not show.
  const [drafts, setDrafts] = useState<GraderDraft[]>(() =>
    listOf(value)
      .map(specOf)
      .map((given) => ({ ...given, ...draftOf({ ...given, id: textOf(given.id) } as GraderSpec) })),
  );
  const broken = drafts.some(({ config }) => Object.values(config).some((v) => v instanceof Error));
  useEffect(() => {
    setUnreadable("graders", broken);
    return () => setUnreadable("graders", false);
  }, [setUnreadable, broken]);

  const change = (next: GraderDraft[]) => {
    setDrafts(next);
    const graders = next.map(({ key: _, name, not, config, ...rest }) => ({
      ...rest,
      ...(name && { name }),
      ...(not && { not }),
      ...(Object.values(config).some((setting) => setting !== undefined) && { config }),
    }));
    set(graders.length > 0 ? graders : undefined);
  };
  return (
    <Section title="Graders" description="Rules and code that need no expected answer.">
      <GraderList
        graders={drafts}
        onChange={change}
        errorAt={(path) => issueAt(validation.issues, `graders${path}`)}
      />
    </Section>
  );
}
