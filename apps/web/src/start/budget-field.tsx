import { Field, Input } from "../ui/index.ts";

export const numberOrNull = (text: string) => (text === "" ? null : Number(text));

export function BudgetField(props: {
  value: string;
  onChange: (value: string) => void;

  error?: string;
  className?: string;
}) {
  return (
    <Field
      label="Budget in USD"
      name="budgetUsd"
      hint="The run pauses once it is spent."
      error={props.error}
      className={props.className}
    >
      <Input
        type="number"
        min={0}
        step="any"
        placeholder="No limit"
        value={props.value}
        onChange={(event) => props.onChange(event.target.value)}
      />
    </Field>
  );
}
