import type { ReactNode } from "react";
import { labelOf } from "../../lib/page-words.ts";
import { Button, Disclosure, Notice } from "../../ui/index.ts";
import { VersionDiff } from "../entry/version-diff.tsx";
import { specOf } from "../spec.ts";
import { mergeEdits } from "./draft.ts";
import type { Editor } from "./use-editor.ts";
import type { Newer } from "./use-register.ts";

/** Stands between an edit and its button until the person has said what becomes of a newer version. */
export function NewerVersion({ newer, children }: { newer: Newer; children?: ReactNode }) {
  const { entry, seen, latest, accept } = newer;
  return (
    <Notice tone="warn" title={`${latest.createdBy} saved a newer version, ${latest.version}`}>
      What you save becomes the latest, and it does not have their changes.
      <Disclosure summary={`What changed since ${seen.version}`}>
        <VersionDiff entry={entry} from={seen.version} to={latest.version} />
      </Disclosure>
      <div className="my-1 flex flex-wrap items-center gap-2">
        <Button size="sm" onClick={accept}>
          Go on without their changes
        </Button>
        {children}
      </div>
    </Notice>
  );
}

export function Merge({
  newer,
  editor,
  onMerged,
}: {
  newer: Newer;
  editor: Editor;
  onMerged: () => void;
}) {
  const { merged, clashes } = mergeEdits(
    specOf(newer.seen.spec),
    editor.spec,
    specOf(newer.latest.spec),
  );
  const merge = () => {
    editor.replace(merged);
    newer.accept();
    onMerged();
  };
  return (
    <>
      <Button size="sm" disabled={editor.unreadable} onClick={merge}>
        Add their changes to mine
      </Button>
      {clashes.length > 0 && (
        <span className="text-xs">
          You both changed {clashes.map(labelOf).join(", ")}. There, yours holds.
        </span>
      )}
    </>
  );
}
