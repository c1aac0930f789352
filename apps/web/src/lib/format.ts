import { exactJson } from "@scorecast/core";

export { countOf } from "@scorecast/core";

export const formatCount = (count: number) => count.toLocaleString("en");

/** `NO_OUTPUT` reads `No output`. */
export const formatCode = (code: string) =>
  code.charAt(0) + code.slice(1).toLowerCase().replaceAll("_", " ");

export const formatJson = (value: unknown) =>
  typeof value === "string" ? value : exactJson(value, 2);

/** `Mar 4, 2026, 9:17 PM`, in the reader's time zone. */
export const formatTime = (at: string, timeStyle: "short" | "medium" = "short") =>
  new Date(at).toLocaleString("en", { dateStyle: "medium", timeStyle });

/** The start and end of a text that is too long to lay out or compare without a stall. */
export function cutText(text: string, limit = 20_000): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const missing = (text.length - 2 * half).toLocaleString("en");
  return `${text.slice(0, half)}\n\n[… ${missing} characters not shown …]\n\n${text.slice(-half)}`.toWellFormed();
}
