import clsx from "clsx";
import { Tabs as Radix, ToggleGroup } from "radix-ui";
import type { ReactNode } from "react";
import { formatCount } from "../lib/format.ts";

interface Choice<T extends string> {
  value: T;
  onChange: (value: T) => void;
  label: string;
  options: readonly { value: T; label: ReactNode; count?: number }[];
  className?: string;
}

/** `children` is the panel of the chosen tab. With `fill` it takes the height that is left. */
export function Tabs<T extends string>(props: Choice<T> & { fill?: boolean; children: ReactNode }) {
  return (
    <Radix.Root
      value={props.value}
      onValueChange={(value) => props.onChange(value as T)}
      className={clsx("min-w-0", props.fill && "flex flex-col", props.className)}
    >
      <Radix.List
        aria-label={props.label}
        className="flex shrink-0 gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]"
      >
        {props.options.map((option) => (
          <Radix.Trigger
            key={option.value}
            value={option.value}
            className="flex h-9 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-accent aria-selected:text-ink"
          >
            {option.label}
            <Count count={option.count} />
          </Radix.Trigger>
        ))}
      </Radix.List>
      <Radix.Content
        value={props.value}
        tabIndex={-1}
        className={clsx(
          "pt-3 outline-none",
          props.fill && "relative min-h-0 flex-1 overflow-y-auto",
        )}
      >
        {props.children}
      </Radix.Content>
    </Radix.Root>
  );
}

/** One choice among a few, such as a filter or a view. */
export function Segmented<T extends string>(props: Choice<T>) {
  return (
    <ToggleGroup.Root
      type="single"
      aria-label={props.label}
      value={props.value}
      onValueChange={(value) => value && props.onChange(value as T)}
      className={clsx(
        "inline-flex h-8 max-w-full shrink-0 overflow-x-auto rounded-md border bg-subtle p-0.5",
        props.className,
      )}
    >
      {props.options.map((option) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          className="flex items-center gap-1.5 whitespace-nowrap rounded px-2.5 font-medium text-muted text-xs -outline-offset-1 hover:text-ink aria-checked:bg-surface aria-checked:text-ink aria-checked:ring aria-checked:ring-line-strong"
        >
          {option.label}
          <Count count={option.count} />
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  );
}

function Count({ count }: { count?: number }) {
  if (count === undefined) return null;
  return <span className="font-normal text-muted text-xs tabular-nums">{formatCount(count)}</span>;
}
