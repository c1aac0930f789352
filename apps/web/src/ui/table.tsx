import clsx from "clsx";
import type { ComponentProps } from "react";

/** A bordered table that scrolls sideways within itself. Give it `thead` and `tbody`. */
export function Table({ label, className, ...rest }: ComponentProps<"table"> & { label: string }) {
  return (
    <section
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
      tabIndex={0}
      className="relative overflow-x-auto rounded-lg border bg-surface"
    >
      <table className={clsx("w-full border-collapse text-left", className)} {...rest} />
    </section>
  );
}

/** A title, or a title and its class. ">" before the title aligns it for numbers. */
type Column = string | [title: string, className: string];

/** A table with fixed columns, whose children are its rows. */
export function PlainTable(props: ComponentProps<typeof Table> & { columns: Column[] }) {
  const { columns, children, ...rest } = props;
  return (
    <Table {...rest}>
      <thead>
        <tr>
          {columns
            .map((column) => [column].flat())
            .map(([title = "", className]) => (
              <Th key={title} numeric={title.startsWith(">")} className={className}>
                {title.replace(/^>/, "")}
              </Th>
            ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </Table>
  );
}

/** A row of the body. */
export function Tr({
  selected,
  className,
  ...rest
}: ComponentProps<"tr"> & { selected?: boolean }) {
  return (
    <tr
      className={clsx("border-t", selected ? "bg-accent-soft" : "hover:bg-subtle/60", className)}
      {...rest}
    />
  );
}

export function Th({ numeric, className, ...rest }: ComponentProps<"th"> & { numeric?: boolean }) {
  return (
    <th
      scope="col"
      className={clsx(
        "h-8 whitespace-nowrap px-3 font-medium text-muted text-xs",
        numeric && "text-right",
        className,
      )}
      {...rest}
    />
  );
}

export function Td({ numeric, className, ...rest }: ComponentProps<"td"> & { numeric?: boolean }) {
  return (
    <td
      className={clsx(
        "h-9 px-3 py-1",
        numeric && "whitespace-nowrap text-right tabular-nums",
        className,
      )}
      {...rest}
    />
  );
}

/** Stands for the rows of a long table that are out of view. */
export function Spacer({ height }: { height: number }) {
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: an empty row takes no focus
  return <tr aria-hidden="true" style={{ height }} />;
}

/** A `ref` that scrolls its row or column into view. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
