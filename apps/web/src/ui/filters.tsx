import { ListFilter, X } from "lucide-react";
import { Popover } from "radix-ui";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";

/** The button that opens a list's filter fields. */
export function FilterButton({ children }: { children: ReactNode }) {
  return (
    <Popover.Root>
      <Popover.Trigger asChild>
        <Button icon={ListFilter}>Filter</Button>
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Filter"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-40 max-h-(--radix-popover-content-available-height) min-w-72 max-w-[calc(100vw-1rem)] space-y-3 overflow-y-auto rounded-lg border bg-surface p-3 shadow-float"
        >
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

/** Closes the fields that its child is among. */
export const CloseFilter = Popover.Close;

export function FilterChip({ text, onRemove }: { text: string; onRemove: () => void }) {
  return (
    <button
      type="button"
      aria-label={`Remove the filter ${text}`}
      onClick={onRemove}
      className="flex h-8 max-w-72 items-center gap-1.5 rounded-md bg-accent-soft px-2.5 font-medium text-accent text-xs"
    >
      <span className="truncate">{text}</span>
      <X />
    </button>
  );
}
