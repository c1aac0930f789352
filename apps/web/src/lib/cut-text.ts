/** The start and end of a text that is too long to lay out or compare without a stall. */
export function cutText(text: string, limit = 20_000): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  const missing = (text.length - 2 * half).toLocaleString("en");
  return `${text.slice(0, half)}\n\n[… ${missing} characters not shown …]\n\n${text.slice(-half)}`.toWellFormed();
}
