import type { Issue } from "@scorecast/client";
import { issueAt } from "../lib/error-message.ts";
import { type GraderDraft, graderInputs } from "../registry/scorers/grader-drafts.ts";
import { GraderList } from "../registry/scorers/grader-list.tsx";
import { JudgeFields } from "../registry/scorers/judge-fields.tsx";
import { Checkbox, Field, Input, Section } from "../ui/index.ts";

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
  return (
    <div className="space-y-5">
      <Section
        title="Graders"
        description="Rules and code that check an output, such as a match with the expected answer."
      >
        <GraderList
          graders={graders}
          onChange={(next) => props.onChange({ ...value, graders: next })}
          errorAt={(path) => issueAt(issues, `${keepsOwn ? "addGraders" : "graders"}${path}`)}
        >
          {!props.keepsGraders && (
            <Checkbox
              label="Use the graders that each case names"
              checked={keepsOwn}
              onChange={({ target }) => props.onChange({ ...value, keepsOwn: target.checked })}
            />
          )}
        </GraderList>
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
