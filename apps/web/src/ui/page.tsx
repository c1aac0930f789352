import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** A page's frame and its title in the browser. It makes room for a Drawer inside it. */
export function Page(props: { title: string; narrow?: boolean; children: ReactNode }) {
  return (
    <div className="lg:has-data-drawer:pr-[44vw]">
      <title>{`${props.title} · Scorecast`}</title>
      <div
        className={clsx(
          "@container mx-auto flex flex-col gap-4 px-4 pt-5 pb-4 sm:px-6",
          props.narrow ? "max-w-5xl" : "max-w-[100rem]",
        )}
      >
        {props.children}
      </div>
    </div>
  );
}

export function PageHeader(props: {
  title: ReactNode;
  parent?: { href: string; label: string };
  badges?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
}) {
  return (
    <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div className={clsx("min-w-0 flex-auto", props.description && "basis-80")}>
        <div className="flex min-h-8 flex-wrap items-center gap-x-2">
          {props.parent && (
            <span className="flex items-center gap-1.5 text-lg text-muted">
              <Link href={props.parent.href} className="hover:text-ink">
                {props.parent.label}
              </Link>
              <ChevronRight />
            </span>
          )}
          <h1 className="wrap-anywhere font-semibold text-lg tracking-tight">{props.title}</h1>
          {props.badges}
        </div>
        {props.description && <div className="wrap-anywhere text-muted">{props.description}</div>}
      </div>
      {props.actions && <div className="flex flex-wrap items-center gap-2">{props.actions}</div>}
    </div>
  );
}

export function Card({ className, ...rest }: ComponentProps<"div">) {
  return <div className={clsx("min-w-0 rounded-lg border bg-surface p-4", className)} {...rest} />;
}

export function Section(props: {
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  level?: 2 | 3;
  children: ReactNode;
}) {
  const Heading = props.level === 3 ? "h3" : "h2";
  return (
    <section className="flex min-w-0 flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <div className="min-w-0">
          <Heading className="font-semibold">{props.title}</Heading>
          {props.description && <p className="text-muted">{props.description}</p>}
        </div>
        {props.actions && <div className="flex items-center gap-2">{props.actions}</div>}
      </div>
      {props.children}
    </section>
  );
}

/** Labelled values in a wrapping line. Those without a value are left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }) {
  return (
    <dl className="flex flex-wrap gap-x-4 gap-y-1 text-xs">
      {facts
        .filter(([, value]) => value || value === 0)
        .map(([label, value]) => (
          <div key={label} className="flex min-w-0 gap-1.5">
            <dt className="shrink-0 text-muted">{label}</dt>
            <dd className="wrap-anywhere text-ink">{value}</dd>
          </div>
        ))}
    </dl>
  );
}
