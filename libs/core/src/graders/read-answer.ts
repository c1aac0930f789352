/** The last number in a text, written one way: text, so that long integers lose no digits. */
export function lastNumber(text: string): string | undefined {
  const numbers = text
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, "")
    .replaceAll("−", "-")
    // A hyphen after a word or a number joins or subtracts; it is no sign.
    .match(/(?:(?<![\p{L}\p{N})])-\p{Sc}?)?(?:\d+(?:\.\d+)?|(?<![\p{L}\p{N}.)])\.\d+)/gu);
  const last = numbers?.at(-1);
  if (last === undefined) return undefined;
  const [whole = "", fraction = ""] = last.replace(/[^\d.]/g, "").split(".");
  const decimals = fraction.replace(/(?<!0)0+$/, "");
  const digits = (whole.replace(/^0+/, "") || "0") + (decimals && `.${decimals}`);
  return last.startsWith("-") && digits !== "0" ? `-${digits}` : digits;
}

/** From the plainest statement of a choice to the weakest. */
const choiceForms = [
  /^[([]?([A-Za-z])[)\].:]{0,2}$/g,
  /\b(?:[Aa]nswer|ANSWER)(?: is| would be)?[\s:=-]{1,9}(?:(?:[Oo]ption|[Cc]hoice) )?[([]?([A-HJ-Z](?![\w'’])|[A-Za-z](?=[)\].]|$))/gm,
  /\\boxed\{(?:\\text\{)?\(?([A-Z])\)?\}/g,
];
const mentions = [
  /(?:^|\s)\(?([A-Z])\)|^([A-Z])[.:]\s/gm,
  // "A" and "I" before a word are English, not choices.
  /(?<![\w'’.-])(?![AI] (?!is\b|or\b|and\b)[a-z])([A-Z])(?![\w'’-]|\.\w)/g,
];

/** The letter that a reply to a multiple-choice question picks. Naming several picks none. */
export function pickedChoice(reply: string): string | undefined {
  const text = reply.replace(/[*_`$]/g, "").trim();
  const letters = (form: RegExp) =>
    [...text.matchAll(form)].map((match) => (match[1] ?? match[2] ?? "").toUpperCase());
  for (const form of choiceForms) {
    const stated = letters(form).at(-1);
    if (stated) return stated;
  }
  const named = mentions.map(letters).find((found) => found.length > 0) ?? [];
  return new Set(named).size === 1 ? named[0] : undefined;
}
