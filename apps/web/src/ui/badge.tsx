import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { type Tone, toneText, toneTint } from "./tone.ts";

export function Badge({
  tone = "neutral",
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon }) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 max-w-full items-center gap-1 rounded px-1.5 align-middle font-medium text-xs",
        toneTint[tone],
        toneText[tone],
        className,
      )}
      {...rest}
    >
      {Icon && <Icon className="size-3" />}
      <span className="truncate">{children}</span>
    </span>
  );
}
