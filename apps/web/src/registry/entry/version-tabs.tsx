import { useUrlState } from "../../lib/use-url-state.ts";
import { EmptyNote, Notice, Select, Tabs, TimeAgo } from "../../ui/index.ts";
import { CaseBrowser } from "../dataset/case-browser.tsx";
import { CalibrationPanel } from "../judge/calibration-panel.tsx";
import { TryPanel } from "../judge/try-panel.tsx";
import { specOf } from "../spec.ts";
import { TagHistory } from "../tags/tag-history.tsx";
import { SpecView } from "./spec-view.tsx";
import { type Entry, liveVersions, type Version } from "./use-entry.ts";
import { UsedBy } from "./used-by.tsx";
import { VersionDiff } from "./version-diff.tsx";

interface Shown {
  entry: Entry;
  version: Version;
}

export function VersionTabs({ entry, version }: Shown) {
  const [params, setParams] = useUrlState();
  const { kind } = entry;
  const live = !version.deletedAt;
  const browsable = live && kind === "dataset";
  const options = [
    { value: "cases", label: "Cases", shown: browsable },
    { value: "definition", label: "Definition", shown: !browsable },
    { value: "try", label: "Try", shown: live && (kind === "judge" || kind === "rubric") },
    { value: "changes", label: "Changes", shown: live },
    { value: "usage", label: "Used by", shown: live },
    { value: "calibration", label: "Calibration", shown: kind === "judge" },
    { value: "history", label: "Tag history", shown: true },
  ].filter(({ shown }) => shown);
  const tab = (options.find(({ value }) => value === params.get("tab")) ?? options[0])?.value ?? "";
  const ref = `${entry.name}@${version.version}`;
  return (
    <Tabs
      label={`Version ${version.version}`}
      options={options}
      value={tab}
      onChange={(next) => setParams({ tab: next, after: null, case: null, search: null })}
    >
      {version.deletedAt && (
        <Notice className="mb-3">
          Version {version.version} was deleted <TimeAgo at={version.deletedAt} />. It is kept for
          the scorecards that used it.
        </Notice>
      )}
      {tab === "cases" && <CaseBrowser key={version.id} name={entry.name} version={version} />}
      {tab === "definition" && <SpecView kind={kind} spec={specOf(version.spec)} />}
      {tab === "try" && (
        <TryPanel
          kind={specOf(version.spec).kind}
          subject={
            kind === "judge"
              ? { judge: ref }
              : { rubricDraft: { ...specOf(version.spec), id: entry.name } }
          }
        />
      )}
      {tab === "changes" && <Changes entry={entry} version={version} />}
      {tab === "usage" && <UsedBy key={version.id} entry={entry} version={version} />}
      {tab === "calibration" && <CalibrationPanel entry={entry} />}
      {tab === "history" && <TagHistory entry={entry} />}
    </Tabs>
  );
}

function Changes({ entry, version: { version } }: Shown) {
  const [params, setParams] = useUrlState();
  const numbers = liveVersions(entry).map((item) => item.version);
  const others = numbers.filter((other) => other !== version);
  const from =
    others.find((other) => other === params.get("from")) ??
    numbers[numbers.indexOf(version) + 1] ??
    others.at(-1);
  if (!from)
    return (
      <EmptyNote>This is the only version. With a second, their difference shows here.</EmptyNote>
    );
  return (
    <div className="space-y-3">
      <div className="flex items-center gap-2">
        From
        <Select
          aria-label="From version"
          className="w-32"
          value={from}
          onChange={({ target }) => setParams({ from: target.value })}
        >
          {others.map((other) => (
            <option key={other}>{other}</option>
          ))}
        </Select>
        to <span className="font-semibold tabular-nums">{version}</span>
      </div>
      <VersionDiff key={`${from} ${version}`} entry={entry} from={from} to={version} />
    </div>
  );
}
