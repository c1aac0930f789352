import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import type { ReactElement, ReactNode } from "react";

export function Menu({ trigger, children }: { trigger: ReactElement; children: ReactNode }) {
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>{trigger}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="end"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 min-w-44 rounded-lg border bg-surface p-1 shadow-float"
        >
          {children}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

export function MenuItem(props: {
  icon?: LucideIcon;
  danger?: boolean;
  onSelect?: () => void;
  /** The address of a file to save. */
  download?: string;
  children: ReactNode;
}) {
  const content = (
    <>
      {props.icon && <props.icon className={clsx(!props.danger && "text-muted")} />}
      {props.children}
    </>
  );
  return (
    <DropdownMenu.Item
      asChild={props.download !== undefined}
      onSelect={props.onSelect}
      className={clsx(
        "flex h-8 cursor-pointer items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-subtle",
        props.danger && "text-fail",
      )}
    >
      {props.download ? (
        <a href={props.download} download>
          {content}
        </a>
      ) : (
        content
      )}
    </DropdownMenu.Item>
  );
}
