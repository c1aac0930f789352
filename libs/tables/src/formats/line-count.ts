export function countOf(text: string, mark: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

/** The line that a text has reached as it arrives, with any kind of line end. */
export class LineCount {
  #feeds = 0;
  #returns = 0;

  add(text: string): void {
    this.#feeds += countOf(text, "\n");
    this.#returns += countOf(text, "\r");
  }

  get current(): number {
    return 1 + Math.max(this.#feeds, this.#returns);
  }
}
