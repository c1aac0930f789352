import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "./copy-button.tsx";

/** Says what belongs here and how to make the first one: by `action`, by `command`, or both. */
export function EmptyState(props: {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  command?: string;
  children?: ReactNode;
}) {
  return (
    <div className="flex flex-col items-center rounded-lg border bg-surface px-5 py-14 text-center">
      <span className="mb-4 grid size-10 place-items-center rounded-lg bg-subtle text-muted">
        <props.icon className="size-5" />
      </span>
      <h2 className="wrap-anywhere font-semibold text-base">{props.title}</h2>
      {props.children && (
        <div className="wrap-anywhere mt-1 max-w-md text-muted">{props.children}</div>
      )}
      {props.action && (
        <div className="mt-5 flex flex-wrap justify-center gap-2">{props.action}</div>
      )}
      {props.command && (
        <div className="mt-5 flex max-w-full items-center gap-2 rounded-md bg-subtle py-1 pr-1 pl-3">
          <code className="wrap-anywhere text-left text-xs">{props.command}</code>
          <CopyButton text={props.command} label="Copy the command" />
        </div>
      )}
    </div>
  );
}

/** Stands where a list within a page has no rows, and says what would fill it. */
export function EmptyNote({ children }: { children: ReactNode }) {
  return (
    <p className="wrap-anywhere rounded-lg border border-line-strong border-dashed px-4 py-5 text-center text-muted">
      {children}
    </p>
  );
}
