import type { Issue } from "@scorecast/client";

/** The messages about one field of a run, or about anything within it. */
export function issueAt(issues: readonly Issue[] | undefined, field: string): string | undefined {
  const within = ({ path }: Issue) =>
    `${path.replace(/^runs\[0]\./, "").replaceAll("[", ".[")}.`.startsWith(
      `${field.replaceAll("[", ".[")}.`,
    );
  return (
    issues
      ?.filter(within)
      .map(({ message }) => message)
      .join(" ") || undefined
  );
}
