import Link from "next/link";
import { errorMessage } from "../lib/error-message.ts";
import { formatCode } from "../lib/format.ts";
import { href } from "../lib/use-url-state.ts";
import { Field, Select } from "../ui/index.ts";
import { type Kind, useEntries } from "./use-entries.ts";
import { splitRef, VersionSelect } from "./version-select.tsx";

/** Chooses an entry of the registry and its version, as a ref. */
export function EntryField(props: {
  kind: Kind;
  value: string;
  onChange: (ref: string) => void;
  error?: string;
}) {
  const { kind, value, onChange } = props;
  const { entries, error } = useEntries(kind);
  const noun = kind.toLowerCase();
  const { name } = splitRef(value);
  const names = new Set([...(entries ?? []).map((entry) => entry.name), ...(name ? [name] : [])]);
  const hint =
    entries?.length === 0 ? (
      <>
        There is no {noun} yet.{" "}
        <Link className="link" href={href("/registry", { kind: noun, mode: "new" })}>
          Add a {noun}
        </Link>
      </>
    ) : (
      entries?.find((entry) => entry.name === name)?.latest?.description
    );
  return (
    <div className="flex items-start gap-2">
      <Field
        label={formatCode(kind)}
        hint={hint}
        error={error ? errorMessage(error) : props.error}
        className="flex-1"
      >
        <Select
          required
          value={name}
          onChange={({ target }) => onChange(target.value)}
          options={names}
        >
          <option value="">Choose a {noun}…</option>
        </Select>
      </Field>
      {name && (
        <div className="pt-5.5">
          <VersionSelect kind={kind} value={value} onChange={onChange} />
        </div>
      )}
    </div>
  );
}
