export const formatCount = (count: number) => count.toLocaleString("en");

/** `1 case`, `1,319 cases`. */
export const countOf = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A length of time in its two largest units. */
export function formatSpan(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** `NO_OUTPUT` reads `No output`. */
export const formatCode = (code: string) =>
  code.charAt(0) + code.slice(1).toLowerCase().replaceAll("_", " ");

export const formatJson = (value: unknown) =>
  typeof value === "string" ? value : JSON.stringify(value, null, 2);
