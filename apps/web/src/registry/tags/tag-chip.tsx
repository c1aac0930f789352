import { ArrowRightLeft, ChevronDown, ShieldCheck, Tag, Undo2, X } from "lucide-react";
import { Badge, Menu, MenuItem } from "../../ui/index.ts";
import { type Entry, liveVersions } from "../entry/use-entry.ts";
import type { Move } from "./tag-dialogs.tsx";

export function TagChip(props: {
  entry: Entry;
  tag: string;
  version: string;
  editable: boolean;
  isProtected: boolean;
  onMove: (move: Move) => void;
  onRemove: () => void;
}) {
  const { entry, tag, isProtected } = props;
  const Icon = isProtected ? ShieldCheck : Tag;
  const name = isProtected ? `${tag} (protected)` : tag;
  if (!props.editable)
    return (
      <Badge tone="accent" icon={Icon}>
        {name}
      </Badge>
    );

  const others = liveVersions(entry)
    .map(({ version }) => version)
    .filter((version) => version !== props.version);
  const before = entry.tagHistory.find((change) => change.tag === tag && change.from)?.from;
  const [highest] = others;
  return (
    <Menu
      trigger={
        <button
          type="button"
          aria-label={name}
          className="relative inline-flex h-6 max-w-full items-center gap-1 rounded bg-accent-soft px-1.5 font-medium text-accent text-xs ring ring-accent/25 ring-inset hover:ring-accent"
        >
          <Icon className="size-3" />
          <span className="truncate">{tag}</span>
          <ChevronDown className="size-3" />
        </button>
      }
    >
      {highest && (
        <MenuItem icon={ArrowRightLeft} onSelect={() => props.onMove({ tag, to: highest })}>
          Move to another version
        </MenuItem>
      )}
      {before && others.includes(before) && (
        <MenuItem icon={Undo2} onSelect={() => props.onMove({ tag, to: before, back: true })}>
          Roll back to {before}
        </MenuItem>
      )}
      <MenuItem danger icon={X} onSelect={props.onRemove}>
        Remove tag
      </MenuItem>
    </Menu>
  );
}
