import type { ReactNode } from "react";

/** Stands where a list within a page has no rows, and says what would fill it. */
export function EmptyNote({ children }: { children: ReactNode }) {
  return (
    <p className="wrap-anywhere rounded-lg border border-line-strong border-dashed px-4 py-5 text-center text-muted">
      {children}
    </p>
  );
}
