import { unwrap } from "@scorecast/client";
import { MoveTag, RemoveTag } from "@scorecast/client/operations/registry";
import { useState } from "react";
import {
  ActionDialog,
  Button,
  Field,
  Input,
  Notice,
  Section,
  Select,
  TimeAgo,
} from "../../ui/index.ts";
import { type Entry, liveVersions } from "../entry/use-entry.ts";
import { VersionDiff } from "../entry/version-diff.tsx";
import { describeProtection, useProtections } from "../judge/use-protections.ts";
import { kinds } from "../kinds.ts";

export interface Move {
  /** Left out, the person names it. */
  tag?: string;
  to: string;
  back?: boolean;
}

export function MoveTagDialog(props: {
  entry: Entry;
  move: Move;
  onWarnings: (warnings: string[]) => void;
  onClose: () => void;
}) {
  const { entry, move } = props;
  const [typed, setTyped] = useState(move.tag ?? "");
  const [to, setTo] = useState(move.to);
  const tag = typed.trim();
  const { from, conflict } = useSeenTag(entry, tag);
  const protection = useProtections(entry).protections.find((item) => item.tag === tag);
  const suggested = new Set([
    ...entry.versionTags.map((item) => item.tag),
    "production",
    "candidate",
  ]);
  const verb = !from ? "Add" : move.back && to === move.to ? "Roll back" : "Move";
  return (
    <ActionDialog
      wide
      title={move.tag ? `${verb} ${tag}` : `Tag ${entry.name}@${to}`}
      description={`New runs that ask for ${entry.name}@${tag || "tag"} get this version. Runs that have started keep theirs.`}
      submit={`${verb} tag`}
      disabled={!tag || from === to}
      obstacle={conflict}
      onClose={props.onClose}
      action={async (mutate) => {
        const kind = kinds[entry.kind].api;
        const input = {
          kind,
          ref: `${entry.name}@${to}`,
          tag,
          expectedVersion: from,
          expectNew: !from,
        };
        const answer = await mutate(MoveTag, { input });
        props.onWarnings(unwrap(answer.versionTagMove, "VersionTagMoved").warnings);
      }}
    >
      {move.tag ? (
        <Field label="To version" className="w-48">
          <Select
            value={to}
            onChange={({ target }) => setTo(target.value)}
            options={liveVersions(entry).map(({ version }) => version)}
          />
        </Field>
      ) : (
        <div className="flex flex-wrap items-end gap-2">
          <Field label="Tag" name="tag" className="w-56">
            <Input
              spellCheck={false}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          </Field>
          {[...suggested].map((name) => (
            <Button key={name} variant="ghost" onClick={() => setTyped(name)}>
              {name}
            </Button>
          ))}
        </div>
      )}
      {protection && (
        <Notice tone="accent" title={`${tag} is protected`}>
          It needs {describeProtection(protection)}.
        </Notice>
      )}
      {from === to && (
        <Notice>
          {tag} is on {to} already.
        </Notice>
      )}
      {from && from !== to && (
        <Section level={3} title={`What changes from ${from} to ${to}`}>
          <VersionDiff key={`${from} ${to}`} entry={entry} from={from} to={to} />
        </Section>
      )}
    </ActionDialog>
  );
}

export function RemoveTagDialog(props: { entry: Entry; tag: string; onClose: () => void }) {
  const { entry, tag } = props;
  const { from, conflict } = useSeenTag(entry, tag);
  return (
    <ActionDialog
      danger
      title={from ? `Remove ${tag} from ${from}?` : `${tag} has been removed`}
      description={`Whatever asks for ${entry.name}@${tag} will find nothing until the tag is set again.`}
      submit="Remove tag"
      disabled={!from}
      obstacle={conflict}
      onClose={props.onClose}
      action={async (mutate) => {
        const variables = { kind: kinds[entry.kind].api, name: entry.name, tag, expected: from };
        const answer = await mutate(RemoveTag, variables);
        unwrap(answer.versionTagRemove, "VersionTagRemoved");
      }}
    />
  );
}

const versionOf = (tags: Entry["versionTags"], tag: string) =>
  tags.find((item) => item.tag === tag)?.version;

/**
 * Where a tag was when a dialog opened, which is what its request must expect. If it has moved
 * since, `conflict` explains that, and lets the person start from where it is now.
 */
function useSeenTag(entry: Entry, tag: string) {
  const [seen, setSeen] = useState(entry.versionTags);
  const [from, now] = [versionOf(seen, tag), versionOf(entry.versionTags, tag)];
  const last = entry.tagHistory.find((change) => change.tag === tag);
  const review = (forgetFailure: () => void) => {
    setSeen(entry.versionTags);
    forgetFailure();
  };
  const conflict = (forgetFailure: () => void) =>
    from !== now && (
      <Notice tone="warn" title={`${tag} changed while you were looking`}>
        {last?.by ?? "Someone"} {now ? `put it on ${now}` : "removed it"}
        {last && (
          <>
            {" "}
            <TimeAgo at={last.at} />
          </>
        )}
        . You saw it on {from ?? "no version"}, so your change has not been made.
        <Button size="sm" className="mt-2 mb-1 flex!" onClick={() => review(forgetFailure)}>
          Review again
        </Button>
      </Notice>
    );
  return { from, conflict };
}
