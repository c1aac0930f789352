import { useUrlState } from "../../lib/use-url-state.ts";
import { EmptyNote, Select } from "../../ui/index.ts";
import { type Entry, liveVersions } from "./use-entry.ts";
import { VersionDiff } from "./version-diff.tsx";

/** Against the version before, or another one. It always reads from the lower to the higher. */
export function VersionChanges({ entry, version }: { entry: Entry; version: string }) {
  const [params, setParams] = useUrlState();
  const numbers = liveVersions(entry).map((item) => item.version);
  const others = numbers.filter((other) => other !== version);
  const other =
    others.find((each) => each === params.get("from")) ??
    numbers[numbers.indexOf(version) + 1] ??
    others.at(-1);
  if (!other)
    return (
      <EmptyNote>This is the only version. With a second, their difference shows here.</EmptyNote>
    );
  const earlier = numbers.indexOf(other) > numbers.indexOf(version);
  const [from, to] = earlier ? [other, version] : [version, other];
  const own = <span className="font-semibold tabular-nums">{version}</span>;
  return (
    <div className="space-y-3">
      <div className="flex items-center gap-2">
        From {!earlier && <>{own} to</>}
        <Select
          aria-label={earlier ? "From version" : "To version"}
          className="w-32"
          value={other}
          onChange={({ target }) => setParams({ from: target.value, after: null })}
          options={others}
        />
        {earlier && <>to {own}</>}
      </div>
      <VersionDiff key={`${from} ${to}`} entry={entry} from={from} to={to} />
    </div>
  );
}
