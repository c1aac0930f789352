import { Tooltip as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

export function Kbd({ children }: { children: ReactNode }) {
  return (
    <kbd className="inline-block min-w-4.5 rounded border border-line-strong bg-subtle px-1 text-center font-sans text-muted text-xs">
      {children}
    </kbd>
  );
}

export function Tooltip(props: { content: ReactNode; shortcut?: string; children: ReactElement }) {
  return (
    <Radix.Root>
      <Radix.Trigger asChild>{props.children}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          sideOffset={6}
          collisionPadding={8}
          className="z-50 flex max-w-80 items-center gap-2 rounded-md border bg-surface px-2 py-1.5 text-xs shadow-float"
        >
          {props.content}
          {props.shortcut && <Kbd>{props.shortcut}</Kbd>}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
