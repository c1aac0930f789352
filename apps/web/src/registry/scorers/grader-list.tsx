import { graphql } from "@scorecast/client";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useQuery } from "urql";
import {
  Checkbox,
  Disclosure,
  ErrorNotice,
  Field,
  IconButton,
  Input,
  Select,
} from "../../ui/index.ts";
import { draftOf, type GraderDraft } from "./grader-drafts.ts";
import { GraderSetting, type SettingSchema } from "./grader-setting.tsx";

const GraderKinds = graphql(`query GraderKinds { graderKinds { id summary configSchema } }`);

/** Graders and their settings. Paths read like `[0].name`. Children go beside "Add a grader". */
export function GraderList(props: {
  graders: GraderDraft[];
  onChange: (graders: GraderDraft[]) => void;
  errorAt: (path: string) => string | undefined;
  children?: ReactNode;
}) {
  const { graders, onChange: setGraders } = props;
  const [{ data, error }] = useQuery({ query: GraderKinds });
  return (
    <>
      <ErrorNotice error={error} />
      {graders.map((grader, place) => (
        <GraderCard
          key={grader.key}
          grader={grader}
          kind={data?.graderKinds.find(({ id }) => id === grader.id)}
          errorAt={(field) => props.errorAt(`[${place}].${field}`)}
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
        {props.children}
      </div>
    </>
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
