/** What the last `\boxed{…}` holds, if it is closed. */
export function lastBoxed(text: string): string | undefined {
  const at = Math.max(text.lastIndexOf("\\boxed"), text.lastIndexOf("\\fbox"));
  const opening = at < 0 ? null : /^\\[a-z]+\s*\{/.exec(text.slice(at, at + 20));
  if (!opening) return undefined;
  const start = at + opening[0].length;
  let depth = 1;
  for (let end = start; end < text.length; end++) {
    if (text[end] === "\\") end++;
    else if (text[end] === "{") depth++;
    else if (text[end] === "}" && --depth === 0) return text.slice(start, end).trim();
  }
  return undefined;
}
