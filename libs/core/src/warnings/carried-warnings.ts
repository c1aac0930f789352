// Stored warnings are plain text. These are about how a run was asked for, not about its figures.
const asides = [
  /^There is no baseline "/,
  /^The baseline ".*" was deleted by /,
  /" is no registered model, so it goes to /,
  /^"(stopEarly|seed)" /,
];

export const bearsOnFigures = (warning: string) => !asides.some((aside) => aside.test(warning));

/** Several scorecards' warnings for one report: each once, after the names of those that have it. */
export function carriedWarnings(
  scorecards: readonly { name: string; warnings: readonly string[] }[],
): string[] {
  const owners = new Map<string, string[]>();
  for (const { name, warnings } of scorecards) {
    for (const warning of warnings) owners.set(warning, [...(owners.get(warning) ?? []), name]);
  }
  return [...owners].map(([warning, names]) => {
    const shared = names.length > 1 && names.length === scorecards.length;
    const all = names.length === 2 ? "Both runs" : "Every run";
    return `${shared ? all : names.join(", ")}: ${warning}`;
  });
}
