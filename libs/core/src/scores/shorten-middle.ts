/** How many characters are stored of a judge's reply, and of a reason that it gives. */
export const longestReply = 1_000_000;
export const longestJudgeReason = 20_000;

export function shortenMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length / 2).toWellFormed();
  const end = text.slice(-length / 2).toWellFormed();
  // Joined, which copies: a slice would keep the whole text in memory.
  return [start, `[... ${text.length - length} characters left out ...]`, end].join("\n");
}

/** The start of a long text, with no half of a character left at the cut. */
export const clipped = (text: string, length: number) =>
  text.length > length ? `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
