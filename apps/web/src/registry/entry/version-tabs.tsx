import { useUrlState } from "../../lib/use-url-state.ts";
import { EmptyNote, Notice, Select, Tabs, TimeAgo } from "../../ui/index.ts";
import { CaseBrowser } from "../dataset/case-browser.tsx";
import { DraftPanel } from "../dataset/draft-panel.tsx";
import { useDraft } from "../dataset/use-draft.ts";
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
  const drafts = browsable && !entry.shared;
  const draft = useDraft(drafts ? entry.name : null);
  const options = [
    { value: "cases", label: "Cases", shown: browsable },
    { value: "draft", label: "Draft", shown: drafts, count: draft?.changeCount || undefined },
    { value: "definition", label: "Definition", shown: !browsable },
    { value: "try", label: "Try", shown: live && (kind === "judge" || kind === "rubric") },
    { value: "changes", label: "Changes", shown: live },
    { value: "usage", label: "Used by", shown: live },
    {
      value: "calibration",
      label: "Calibration",
      shown: kind === "judge" && liveVersions(entry).length > 0,
    },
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
      {tab === "draft" && <DraftPanel name={entry.name} />}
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
      {tab === "changes" && <VersionChanges entry={entry} version={version.version} />}
      {tab === "usage" && <UsedBy key={version.id} entry={entry} version={version} />}
      {tab === "calibration" && <CalibrationPanel entry={entry} />}
      {tab === "history" && <TagHistory entry={entry} />}
    </Tabs>
  );
}

/** Against the version before, or another one. It always reads from the lower to the higher. */
function VersionChanges({ entry, version }: { entry: Entry; version: string }) {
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
