import clsx from "clsx";
import { formatCount } from "../../lib/format.ts";
import { type CaseFilter, showCases } from "../cases/case-view.ts";

export interface Share {
  label: string;
  count: number;
  fill: string;
  filter: CaseFilter;
}

export const fills = {
  pass: "bg-pass-bar",
  fail: "striped bg-fail-bar",
  unmeasured: "bg-line-strong",
};

/** Shares of a whole, each of which filters the cases. The legend is the keyboard's way to them. */
export function ProportionBar({
  shares,
  className = "h-2",
}: {
  shares: Share[];
  className?: string;
}) {
  const present = shares.filter(({ count }) => count > 0);
  return (
    <div>
      <div
        aria-hidden
        className={clsx("flex gap-0.5 overflow-hidden rounded-full empty:bg-line", className)}
      >
        {present.map(({ label, count, fill, filter }) => (
          <button
            key={label}
            type="button"
            tabIndex={-1}
            title={`${label}: ${formatCount(count)}`}
            onClick={() => showCases(filter)}
            className={clsx("min-w-1 hover:opacity-75", fill)}
            style={{ flex: count }}
          />
        ))}
      </div>
      <div className="-mx-1.5 mt-1.5 flex min-h-6 flex-wrap">
        {present.map(({ label, count, fill, filter }) => (
          <button
            key={label}
            type="button"
            onClick={() => showCases(filter)}
            className="flex h-6 max-w-full items-center gap-1.5 rounded px-1.5 text-xs hover:bg-subtle"
          >
            <span className={clsx("size-2 shrink-0 rounded-xs", fill)} />
            <span className="font-medium tabular-nums">{formatCount(count)}</span>{" "}
            <span className="truncate text-muted">{label}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
