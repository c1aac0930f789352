import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps } from "react";
import { Tooltip } from "./tooltip.tsx";

const variants = {
  primary: "bg-accent text-on-accent hover:opacity-90",
  secondary: "border border-line-strong bg-surface hover:bg-subtle",
  ghost: "text-muted hover:bg-subtle hover:text-ink",
  danger: "border border-fail/40 bg-surface text-fail hover:bg-fail-soft",
};

const base =
  "inline-flex shrink-0 items-center justify-center gap-1.5 whitespace-nowrap rounded-md font-medium transition-colors disabled:opacity-50";

interface Look {
  variant?: keyof typeof variants;
  size?: "sm" | "md";
  icon?: LucideIcon;
}

function look(variant: Look["variant"] = "secondary", size: Look["size"] = "md") {
  return clsx(base, variants[variant], size === "sm" ? "h-6.5 px-2 text-xs" : "h-8 px-3 text-sm");
}

export function Button({
  variant,
  size,
  icon: Icon,
  busy,
  disabled,
  className,
  children,
  ...rest
}: ComponentProps<"button"> & Look & { busy?: boolean }) {
  return (
    <button
      type="button"
      disabled={disabled || busy}
      className={clsx(look(variant, size), className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="motion-safe:animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function ButtonLink({
  variant,
  size,
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<typeof Link> & Look) {
  return (
    <Link className={clsx(look(variant, size), className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function IconButton({
  icon: Icon,
  label,
  shortcut,
  variant = "ghost",
  size = "md",
  className,
  ...rest
}: ComponentProps<"button"> & Look & { icon: LucideIcon; label: string; shortcut?: string }) {
  return (
    <Tooltip content={label} shortcut={shortcut}>
      <button
        type="button"
        aria-label={label}
        className={clsx(base, variants[variant], size === "sm" ? "size-6.5" : "size-8", className)}
        {...rest}
      >
        <Icon />
      </button>
    </Tooltip>
  );
}
