import { countOf } from "../lib/format.ts";
import { Field, Select } from "../ui/index.ts";

const sizes = [5, 20, 100, 500];

/** How many of a dataset's cases to run. Null means all of them. */
export function SampleField(props: {
  value: number | null;
  onChange: (limit: number | null) => void;
  /** The dataset's size, once that is known. */
  cases: number | undefined;
}) {
  const { value, cases } = props;
  const offered = [...new Set([...sizes, ...(value ? [value] : [])])]
    .filter((size) => size < (cases ?? Number.POSITIVE_INFINITY))
    .sort((a, b) => a - b);
  return (
    <Field label="Run on" name="limit" className="w-52">
      <Select
        value={offered.find((size) => size === value) ?? ""}
        onChange={({ target }) => props.onChange(Number(target.value) || null)}
      >
        {offered.map((size) => (
          <option key={size} value={size}>
            The first {countOf(size, "case")}
          </option>
        ))}
        <option value="">
          {cases === undefined ? "All cases" : `All ${countOf(cases, "case")}`}
        </option>
      </Select>
    </Field>
  );
}
