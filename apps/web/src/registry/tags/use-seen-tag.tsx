import { useState } from "react";
import { Button, Notice, TimeAgo } from "../../ui/index.ts";
import type { Entry } from "../entry/use-entry.ts";

const versionOf = (tags: Entry["versionTags"], tag: string) =>
  tags.find((item) => item.tag === tag)?.version;

/**
 * Where a tag was when a dialog opened, which is what its request must expect. If it has moved
 * since, `conflict` explains that, and lets the person start from where it is now.
 */
export function useSeenTag(entry: Entry, tag: string) {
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
