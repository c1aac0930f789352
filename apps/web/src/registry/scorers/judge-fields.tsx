import Link from "next/link";
import { Checkbox, ErrorNotice, FieldError, Section } from "../../ui/index.ts";
import { useEntries } from "../use-entries.ts";
import { splitRef, VersionSelect } from "../version-select.tsx";

export function JudgeFields(props: {
  refs: string[];
  onChange: (refs: string[]) => void;
  error?: string;
}) {
  const { refs, onChange } = props;
  const { entries, error } = useEntries("JUDGE");
  const chosen = refs.map((ref, place) => ({ ref, place, ...splitRef(ref) }));
  const names = [...new Set([...(entries ?? []), ...chosen].map(({ name }) => name))];
  return (
    <Section title="Judges" description="Models that score an output against a rubric.">
      <ErrorNotice error={error} />
      {entries && names.length === 0 && (
        <p className="text-muted text-xs">
          There are no judges yet.{" "}
          <Link className="link" href="/registry?kind=judge&mode=new">
            Add a judge
          </Link>
        </p>
      )}
      {names.length > 0 && (
        <ul className="max-h-72 divide-y overflow-y-auto rounded-md border">
          {names.map((name) => {
            const uses = chosen.filter((use) => use.name === name);
            const toggle = () =>
              onChange(
                uses.length
                  ? chosen.filter((use) => use.name !== name).map(({ ref }) => ref)
                  : [...refs, name],
              );
            return (
              <li
                key={name}
                className="flex min-h-10 flex-wrap items-center gap-x-3 gap-y-1 py-1 pr-1 pl-3"
              >
                <Checkbox
                  label={<span className="wrap-anywhere font-medium">{name}</span>}
                  checked={uses.length > 0}
                  onChange={toggle}
                />
                <span className="w-0 flex-1 truncate text-muted text-xs">
                  {entries?.find((entry) => entry.name === name)?.latest?.description}
                </span>
                {uses.map(({ ref, place }) => (
                  <VersionSelect
                    key={place}
                    kind="JUDGE"
                    value={ref}
                    onChange={(next) => onChange(refs.with(place, next))}
                  />
                ))}
              </li>
            );
          })}
        </ul>
      )}
      {props.error && <FieldError>{props.error}</FieldError>}
    </Section>
  );
}
