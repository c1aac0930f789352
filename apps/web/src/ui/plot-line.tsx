import type { ReactNode } from "react";

/** A line over a plot, in fractions of its size from the top left. Children are drawn likewise. */
export function PlotLine(props: { points: number[][]; dashed?: boolean; children?: ReactNode }) {
  return (
    <svg
      viewBox="0 0 1 1"
      preserveAspectRatio="none"
      aria-hidden="true"
      className="absolute size-full overflow-visible"
    >
      <polyline
        points={props.points.join(" ")}
        fill="none"
        stroke="var(--color-bar)"
        strokeWidth="1.5"
        strokeDasharray={props.dashed ? "4 4" : undefined}
        vectorEffect="non-scaling-stroke"
      />
      {props.children}
    </svg>
  );
}
