/** What may stand between the boxes of one answer, as in `\boxed{2}$ or $\boxed{3}`. */
const joiner =
  /^[\s$]*(?:\\\))?\s*(?:,|,? ?(?:and|or)|\\text\{ ?(?:and|or) ?\})\s*(?:\\\()?[\s$]*$/;
const mostBoxes = 20;

/** What the last `\boxed{…}` holds, if it is closed. Boxes in a row are one list: "2, 3". */
export function lastBoxed(text: string): string | undefined {
  const held: string[] = [];
  let rest = text;
  for (let count = 0; count < mostBoxes; count++) {
    const box = lastBox(rest);
    if (!box || (held.length > 0 && !joiner.test(rest.slice(box.end, box.end + 40)))) break;
    // An empty one is the instruction, said back.
    if (box.content !== "" && !held.includes(box.content)) held.unshift(box.content);
    rest = rest.slice(0, box.start);
  }
  return held.length > 0 ? held.join(", ") : undefined;
}

function lastBox(text: string): { start: number; end: number; content: string } | undefined {
  const start = Math.max(text.lastIndexOf("\\boxed"), text.lastIndexOf("\\fbox"));
  const opening = start < 0 ? null : /^\\[a-z]+\s*\{/.exec(text.slice(start, start + 20));
  if (!opening) return undefined;
  const from = start + opening[0].length;
  let depth = 1;
  for (let at = from; at < text.length; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "{") depth++;
    else if (text[at] === "}" && --depth === 0)
      return { start, end: at + 1, content: text.slice(from, at).trim() };
  }
  return undefined;
}
