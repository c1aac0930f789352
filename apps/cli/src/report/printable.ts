/** Control characters start terminal escapes, and the bidirectional ones reorder what is shown. */
const unsafe = /(?!\n)[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

const spellOut = (character: string) =>
  `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** The text, with everything but line breaks that could act on a terminal spelled out. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replaceAll("\t", " ").replace(unsafe, spellOut);
}

export function oneLine(text: string): string {
  return printable(text).replace(/\n+/g, " ");
}

export function shorten(text: string, length: number): string {
  const characters = [...text.trim().replace(/\s+/g, " ")];
  return characters.length > length
    ? `${characters.slice(0, length - 1).join("")}…`
    : characters.join("");
}

/** JSON that reads back as the same data, and is as safe to show as `printable` text. */
export function printableJson(value: unknown): string {
  return JSON.stringify(value, null, 2).replace(unsafe, spellOut);
}
