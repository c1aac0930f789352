import type { ResultOf } from "@scorecast/client";
import { type ComponentProps, type FormEvent, useId, useRef } from "react";
import { useUrlState } from "../lib/use-url-state.ts";
import { Button, CloseFilter, Field, Input, Select } from "../ui/index.ts";
import type { ListedTrace } from "./trace-table.tsx";
import { addAttribute, filterOf, setFilter } from "./trace-view.ts";

/** As a `datetime-local` input has it. */
function localTime(iso: string | undefined): string {
  if (!iso) return "";
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** The fields suggest what the listed `traces` have. */
export function TraceFilterForm({ traces }: { traces: ResultOf<typeof ListedTrace>[] }) {
  const [params] = useUrlState();
  const filter = filterOf(params);
  const closer = useRef<HTMLButtonElement>(null);
  const scorings = traces.flatMap((trace) => trace.scorings);

  function apply(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const typed = [...new FormData(event.currentTarget)].map(([k, v]) => [k, String(v).trim()]);
    const { key, value, ...values } = Object.fromEntries(typed);
    // A time from a link keeps its seconds unless it is edited.
    for (const name of ["from", "to"] as const) {
      if (values[name] === localTime(filter[name])) delete values[name];
      else values[name] &&= new Date(values[name]).toISOString();
    }
    setFilter(values);
    if (key) addAttribute(value ? `${key}=${value}` : key);
    closer.current?.click();
  }

  const text = (label: string, name: string, known: (string | null)[]) => (
    <Suggesting label={label} name={name} defaultValue={params.get(name) ?? ""} known={known} />
  );
  const number = (label: string, name: "atLeast" | "below") => (
    <Field label={label}>
      <Input
        type="number"
        step="any"
        placeholder="0.5 for 50%"
        name={name}
        defaultValue={filter[name]}
      />
    </Field>
  );
  const choice = (
    label: string,
    name: "error" | "scored" | "verdict" | "pass",
    options: object,
  ) => (
    <Field label={label}>
      <Select
        name={name}
        defaultValue={String(filter[name] ?? "")}
        options={Object.entries(options)}
      >
        <option value="">Any</option>
      </Select>
    </Field>
  );
  return (
    <form onSubmit={apply} className="grid w-104 max-w-full grid-cols-2 gap-3">
      <Field label="From">
        <Input type="datetime-local" name="from" defaultValue={localTime(filter.from)} />
      </Field>
      <Field label="Before">
        <Input type="datetime-local" name="to" defaultValue={localTime(filter.to)} />
      </Field>
      {text(
        "Service",
        "service",
        traces.map(({ service }) => service),
      )}
      {choice("Error", "error", { true: "With an error", false: "Without an error" })}
      {text(
        "User",
        "user",
        traces.map(({ userId }) => userId),
      )}
      {text(
        "Session",
        "session",
        traces.map(({ sessionId }) => sessionId),
      )}
      <Field label="Attribute">
        <Input name="key" placeholder="service.version" />
      </Field>
      <Field label="Its value">
        <Input name="value" placeholder="Any" />
      </Field>
      {text(
        "Monitor",
        "monitor",
        scorings.map(({ monitor }) => monitor),
      )}
      {choice("Verdict", "verdict", { FAIL: "Fail", UNDECIDED: "Undecided", PASS: "Pass" })}
      {text(
        "Metric",
        "metric",
        scorings.flatMap(({ scores }) => scores.map(({ metric }) => metric)),
      )}
      {choice("Outcome", "pass", { true: "Passed", false: "Failed" })}
      {number("Value at least", "atLeast")}
      {number("Value below", "below")}
      {choice("Scored", "scored", { true: "Scored", false: "Not scored" })}
      <Button type="submit" variant="primary" className="self-end">
        Apply
      </Button>
      <CloseFilter ref={closer} hidden />
    </form>
  );
}

function Suggesting({
  label,
  known,
  ...input
}: ComponentProps<"input"> & { label: string; known: (string | null)[] }) {
  const list = useId();
  return (
    <Field label={label}>
      <Input list={list} {...input} />
      <datalist id={list}>
        {[...new Set(known)].map((value) => value && <option key={value} value={value} />)}
      </datalist>
    </Field>
  );
}
