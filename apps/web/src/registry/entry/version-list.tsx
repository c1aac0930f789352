import clsx from "clsx";
import { Ellipsis, Tag, Trash2 } from "lucide-react";
import { useState } from "react";
import { setUrlState } from "../../lib/use-url-state.ts";
import { Badge, IconButton, Menu, MenuItem, Notice, TimeAgo } from "../../ui/index.ts";
import { useProtections } from "../judge/use-protections.ts";
import { TagChip } from "../tags/tag-chip.tsx";
import { type Move, MoveTagDialog, RemoveTagDialog } from "../tags/tag-dialogs.tsx";
import { DeleteVersionDialog } from "./delete-version-dialog.tsx";
import type { Entry, Version } from "./use-entry.ts";

export function VersionList(props: { entry: Entry; selected?: Version; editable: boolean }) {
  const { entry, editable } = props;
  const { protections } = useProtections(entry);
  const [move, setMove] = useState<Move | null>(null);
  const [warnings, setWarnings] = useState<string[]>([]);
  const [removing, setRemoving] = useState<string | null>(null);
  const [deleting, setDeleting] = useState<Version | null>(null);
  return (
    <section className="min-w-0 @max-4xl:group-has-data-drawer/entry:hidden">
      <h2 className="flex h-9 items-center gap-1.5 font-semibold @4xl:mb-3">
        Versions <span className="font-normal text-muted text-xs">{entry.versions.length}</span>
      </h2>
      <ul
        aria-label="Versions"
        className="max-h-60 divide-y overflow-y-auto rounded-lg border bg-surface @4xl:max-h-[70dvh]"
      >
        {entry.versions.map((item) => {
          const { version, deletedAt } = item;
          const selected = item.id === props.selected?.id;
          return (
            <li
              key={item.id}
              aria-label={version}
              className={clsx(
                "relative py-2 pr-1.5 pl-3",
                selected
                  ? "bg-subtle shadow-[inset_2px_0_var(--color-accent)]"
                  : "hover:bg-subtle/60",
              )}
            >
              <div className="flex min-h-6.5 items-center gap-2">
                <button
                  type="button"
                  aria-current={selected}
                  onClick={() =>
                    setUrlState({ version, from: null, after: null, case: null, same: null })
                  }
                  className={clsx(
                    "truncate font-semibold tabular-nums after:absolute after:inset-0",
                    deletedAt && "text-muted line-through",
                  )}
                >
                  {version}
                </button>
                <span className="flex-1 text-muted text-xs">
                  {version === entry.latest?.version && "latest"}
                  {deletedAt && <Badge>Deleted</Badge>}
                </span>
                {editable && !deletedAt && (
                  <span className="relative flex">
                    <IconButton
                      size="sm"
                      icon={Tag}
                      label={`Tag ${version}`}
                      onClick={() => setMove({ to: version })}
                    />
                    <Menu
                      trigger={
                        <IconButton size="sm" icon={Ellipsis} label={`More for ${version}`} />
                      }
                    >
                      <MenuItem danger icon={Trash2} onSelect={() => setDeleting(item)}>
                        Delete this version
                      </MenuItem>
                    </Menu>
                  </span>
                )}
              </div>
              <p className="truncate text-muted text-xs">
                <TimeAgo at={item.createdAt} /> by {item.createdBy}
              </p>
              {item.tags.length > 0 && (
                <div className="mt-1.5 flex flex-wrap gap-1">
                  {item.tags.map((tag) => (
                    <TagChip
                      key={tag}
                      {...{ entry, tag, version, editable }}
                      isProtected={protections.some((protection) => protection.tag === tag)}
                      onMove={setMove}
                      onRemove={() => setRemoving(tag)}
                    />
                  ))}
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {warnings.length > 0 && (
        <Notice tone="warn" title="The tag has moved, but check its kappa">
          {warnings.join("\n")}
        </Notice>
      )}
      {move && (
        <MoveTagDialog
          entry={entry}
          move={move}
          onWarnings={setWarnings}
          onClose={() => setMove(null)}
        />
      )}
      {removing && (
        <RemoveTagDialog entry={entry} tag={removing} onClose={() => setRemoving(null)} />
      )}
      {deleting && (
        <DeleteVersionDialog entry={entry} version={deleting} onClose={() => setDeleting(null)} />
      )}
    </section>
  );
}
