const escapes: Record<string, string> = {
  n: "\n",
  r: "\r",
  t: "\t",
  "\\": "\\",
  "'": "'",
  '"': '"',
};

function unescaped(text: string): string {
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U00(?:0[\da-f]|10)[\da-f]{4}|.)/g, (all, code) =>
    code.length > 1
      ? String.fromCodePoint(Number.parseInt(code.slice(1), 16))
      : (escapes[code] ?? all),
  );
}

/** The texts of a cell like `['a', "it's"]`, which pandas writes for a list. NumPy omits the commas. */
export function parsePythonList(value: unknown): string[] | undefined {
  const cell = typeof value === "string" ? value.trim() : "";
  if (!/^\[\s*['"]/.test(cell) || !cell.endsWith("]")) return undefined;
  const texts: string[] = [];
  const gap = /\s*,?\s*/y;
  for (let at = cell.search(/['"]/); at < cell.length - 1; at = gap.lastIndex) {
    const quote = cell[at];
    if (quote !== "'" && quote !== '"') return undefined;
    let end = at + 1;
    while (end < cell.length && cell[end] !== quote) end += cell[end] === "\\" ? 2 : 1;
    if (end >= cell.length) return undefined;
    texts.push(unescaped(cell.slice(at + 1, end)));
    gap.lastIndex = end + 1;
    gap.test(cell);
  }
  return texts;
}
