import clsx from "clsx";

export function ProgressBar(props: {
  value: number;
  total: number;
  label: string;
  className?: string;
}) {
  return (
    <div
      role="progressbar"
      aria-label={props.label}
      aria-valuenow={props.value}
      aria-valuemax={props.total}
      className={clsx("h-1.5 overflow-hidden rounded-full bg-line", props.className)}
    >
      <div
        className="h-full origin-left bg-accent motion-safe:transition-transform"
        style={{ transform: `scaleX(${props.total ? props.value / props.total : 0})` }}
      />
    </div>
  );
}
