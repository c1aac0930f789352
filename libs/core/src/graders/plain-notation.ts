const digit = /\p{Nd}/u;

/** Unicode keeps each script's digits in runs of ten, from zero up. */
function asciiDigit(char: string): string {
  const code = char.codePointAt(0) ?? 0;
  let zero = code;
  while (digit.test(String.fromCodePoint(zero - 1))) zero--;
  return String((code - zero) % 10);
}

/** One spelling for numbers, whether they were typed, typeset in LaTeX or written in other digits. */
export function plainNotation(text: string): string {
  return (
    text
      // Before NFKC, which would turn 2½ into 21/2 and 2³ into 23.
      .replace(/(?<=\d)(?=[¼-¾⅐-⅞])/g, " ")
      .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^{$&}")
      .replace(/[₀-₉]+/g, "_{$&}")
      .replaceAll("º", "°")
      .normalize("NFKC")
      .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
      .replace(/[−–‐]/g, "-")
      .replaceAll("⁄", "/")
      .replaceAll("٫", ".")
      .replace(/\{,\}|٬|,\\! ?/g, ",")
      .replace(/(?<!\\)\\!|\\(?:left|right|displaystyle)\b/g, "")
      .replace(/(?<!\\)\\(?:[,;: ]|q?quad\b)/g, " ")
      .replace(/\\([$%])/g, "$1")
      .replace(/\^ ?(?:\\circ|\{\\circ\})|\\degree\b/g, "°")
      .replace(/\\[dtc]frac/g, "\\frac")
      .replace(/\\frac ?(\d|\{[^{}]{1,99}\}) ?(\d)/g, "\\frac$1{$2}")
      .replace(/\\(frac|sqrt) ?(\d)/g, "\\$1{$2}")
  );
}

/** LaTeX's commands for text and type faces, with what they hold. */
export const textCommand =
  /\\(?:text(?:bf|it|rm)?|mbox|math(?:rm|bf|it)|operatorname) ?\{([^{}]*)\}/g;

/** Words for powers of ten. */
export const magnitudes = new Map(
  Object.entries({ hundred: 2, thousand: 3, million: 6, billion: 9, trillion: 12 }),
);
