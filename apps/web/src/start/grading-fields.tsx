import { graphql, type Issue } from "@scorecast/client";
import { X } from "lucide-react";
import { useQuery } from "urql";
import { issueAt } from "../lib/error-message.ts";
import {
  Checkbox,
  Disclosure,
  ErrorNotice,
  Field,
  IconButton,
  Input,
  Section,
  Select,
} from "../ui/index.ts";
import { draftOf, type GraderDraft, graderInputs } from "./grader-drafts.ts";
import { GraderSetting, type SettingSchema } from "./grader-setting.tsx";
import { JudgeFields } from "./judge-fields.tsx";

const GraderKinds = graphql(`query GraderKinds { graderKinds { id summary configSchema } }`);

export interface Grading {
  graders: GraderDraft[];
  /** Whether they run beside each case's own graders, or in their place. */
  keepsOwn: boolean;
  /** Refs. */
  judges: string[];
  /** Metrics, as they are typed. */
  required: string;
}

/** Throws for a setting that cannot be read. */
export function gradingInput({ graders, keepsOwn, judges, required }: Grading) {
  const inputs = graderInputs(graders);
  return {
    graders: keepsOwn ? null : inputs,
    addGraders: keepsOwn ? inputs : [],
    judges,
    required: required.split(/[\s,]+/).filter(Boolean),
  };
}

/** Chooses graders and judges. `keepsGraders`: there is no going back to each case's own. */
export function GradingFields(props: {
  value: Grading;
  onChange: (value: Grading) => void;
  issues?: readonly Issue[];
  keepsGraders?: boolean;
}) {
  const { value, issues } = props;
  const { graders, keepsOwn } = value;
  const [{ data, error }] = useQuery({ query: GraderKinds });
  const setGraders = (next: Grading["graders"]) => props.onChange({ ...value, graders: next });
  return (
    <div className="space-y-5">
      <Section
        title="Graders"
        description="Rules and code that check an output, such as a match with the expected answer."
      >
        <ErrorNotice error={error} />
        {graders.map((grader, place) => (
          <GraderCard
            key={grader.key}
            grader={grader}
            kind={data?.graderKinds.find(({ id }) => id === grader.id)}
            errorAt={(field) =>
              issueAt(issues, `${keepsOwn ? "addGraders" : "graders"}[${place}].${field}`)
            }
            onChange={(next) => setGraders(graders.with(place, next))}
            onRemove={() => setGraders(graders.toSpliced(place, 1))}
          />
        ))}
        <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
          <Select
            aria-label="Add a grader"
            className="w-44"
            value=""
            onChange={({ target }) => setGraders([...graders, draftOf({ id: target.value })])}
          >
            <option value="">Add a grader…</option>
            {data?.graderKinds
              .filter(({ id }) => id !== "unsupported" && id !== "recorded")
              .map(({ id, summary }) => (
                <option key={id} value={id} title={summary}>
                  {id}
                </option>
              ))}
          </Select>
          {!props.keepsGraders && (
            <Checkbox
              label="Use the graders that each case names"
              checked={keepsOwn}
              onChange={({ target }) => props.onChange({ ...value, keepsOwn: target.checked })}
            />
          )}
        </div>
      </Section>
      <JudgeFields
        refs={value.judges}
        onChange={(judges) => props.onChange({ ...value, judges })}
        error={issueAt(issues, "judges")}
      />
      <Field
        label="Required metrics"
        hint="A case passes only if these pass too. Without this, a judge cannot fail a case that matches its expected answer."
        error={issueAt(issues, "required")}
      >
        <Input
          placeholder="judge:safety, judge:quality:tone"
          value={value.required}
          onChange={({ target }) => props.onChange({ ...value, required: target.value })}
        />
      </Field>
    </div>
  );
}

const grid = "grid gap-3 sm:grid-cols-2";

function GraderCard(props: {
  grader: GraderDraft;
  kind: { summary: string; configSchema: unknown } | undefined;
  errorAt: (field: string) => string | undefined;
  onChange: (grader: GraderDraft) => void;
  onRemove: () => void;
}) {
  const { grader, kind, errorAt, onChange } = props;
  const schema = (kind?.configSchema ?? {}) as {
    properties?: Record<string, SettingSchema>;
    required?: string[];
  };
  const settings = Object.entries(schema.properties ?? {}).map(([name, setting], place) => ({
    prominent: place === 0 || schema.required?.includes(name),
    field: (
      <GraderSetting
        key={name}
        name={name}
        schema={setting}
        value={grader.config[name]}
        error={errorAt(`config.${name}`)}
        onChange={(next) => onChange({ ...grader, config: { ...grader.config, [name]: next } })}
      />
    ),
  }));
  return (
    <fieldset aria-label={grader.id} className="min-w-0 space-y-2 rounded-md border px-3 py-2">
      <div className="flex items-start gap-2">
        <p className="flex-1 pt-0.75">
          <span className="mr-2 font-medium">{grader.id}</span>
          <span className="text-muted text-xs">{kind?.summary}</span>
        </p>
        <IconButton size="sm" icon={X} label={`Remove ${grader.id}`} onClick={props.onRemove} />
      </div>
      <div className={grid}>{settings.map(({ prominent, field }) => prominent && field)}</div>
      <Disclosure summary="More settings">
        <div className={`${grid} pb-1`}>
          <Field label="Metric name" error={errorAt("name")}>
            <Input
              placeholder={grader.id}
              value={grader.name}
              onChange={({ target }) => onChange({ ...grader, name: target.value })}
            />
          </Field>
          {settings.map(({ prominent, field }) => !prominent && field)}
          <div className="col-span-full">
            <Checkbox
              label="Not: pass where this would fail, and fail where it would pass"
              checked={grader.not}
              onChange={({ target }) => onChange({ ...grader, not: target.checked })}
            />
          </div>
        </div>
      </Disclosure>
    </fieldset>
  );
}
