import clsx from "clsx";

export function Skeleton({ className = "h-4 w-full" }: { className?: string }) {
  return <div className={clsx("rounded bg-line/70 motion-safe:animate-pulse", className)} />;
}

export function TableSkeleton({ rows = 6 }: { rows?: number }) {
  const keys = Array.from({ length: rows }, (_, row) => row);
  return (
    <div role="status" aria-label="Loading" className="divide-y rounded-lg border bg-surface">
      {keys.map((key) => (
        <div key={key} className="flex h-9 items-center gap-6 px-3">
          <Skeleton className="h-3 w-1/5" />
          <Skeleton className="h-3 flex-1" />
          <Skeleton className="h-3 w-1/6" />
        </div>
      ))}
    </div>
  );
}
