const ideograph = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]`;
const inWord = String.raw`(?!${ideograph})[\p{L}\p{M}\p{N}]`;
const plainWord = new RegExp(`${ideograph}|(?:${inWord}){1,1000}`, "gu");
const wordOrNumber = String.raw`${ideograph}|(?:(?<![\p{L}\p{N}])-?\.?(?=\d))?(?:${inWord}|(?<=\d)[./](?=\d)){1,1000}`;
const loneLetter = String.raw`(?<![\p{L}\p{N}])\p{L}`;
/** Symbols that change what is said, as in C++, O-, x > 3. Markdown's and arrows do not. */
const symbol = [
  String.raw`(?<=[\p{L}\p{N})] ?)(?:[<>!]=|[<>=^±×÷]|\*(?= ?[\p{L}\p{N}(])(?<=[\p{N})] ?\*))`,
  String.raw`(?<=[\p{L}\p{N})+] ?)\+|(?<=\p{L})[#♯♭]`,
  String.raw`(?<=(?<![\p{L}\p{N}])\p{L}{1,2})-(?![\p{L}\p{N}>-])`,
  String.raw`[<>]=?(?= ?\d)(?<!->)`,
  // An operator between variables or numbers, and the sign of a variable.
  String.raw`(?<=${loneLetter} ?|\d )[*/-](?= ?(?:\p{L}(?![\p{L}\p{N}])|(?<= )\d))`,
  String.raw`(?<![\p{L}\p{N}-])[!-](?=\p{L}(?![\p{L}\p{N}])|∞)`,
  String.raw`[∀-⋿]|&&|\|\|`,
].join("|");
const word = new RegExp(wordOrNumber, "gu");
const wordOrSymbol = new RegExp(`${wordOrNumber}|${symbol}`, "gu");

const unspaced = /[\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
let segmenter: Intl.Segmenter | undefined;

/** Thai and its neighbours put no spaces between words, so a dictionary finds them. */
function split(text: string, pattern: RegExp): string[] {
  const runs = text.match(pattern) ?? [];
  if (!unspaced.test(text)) return runs;
  return runs.flatMap((run) => {
    if (!unspaced.test(run)) return run;
    segmenter ??= new Intl.Segmenter("th", { granularity: "word" });
    // NFKC takes this vowel apart, and the dictionary knows it whole.
    const whole = run.replaceAll("\u0e4d\u0e32", "\u0e33");
    return Array.from(segmenter.segment(whole), ({ segment }) => segment);
  });
}

export const plainWords = (text: string) => split(text.toLowerCase(), plainWord);

const folded = (text: string) =>
  text
    // Before NFKC, which would turn 2³ into 23.
    .replace(/(?<=\d)(?=[⁺⁻⁰¹²³⁴-⁹])/g, "^")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’]|(?<=\d),(?=\d{3})/g, "")
    .replace(/−|(?<! )–(?! )|–(?=\d)/g, "-")
    .replace(/-(\p{Sc})(?=\d)/gu, "$1-");
const isArticle = (text: string) => text === "a" || text === "an" || text === "the";

/** Lower-case words, without punctuation or English articles. Numbers keep their sign and point. */
export function normalizedWords(text: string): string[] {
  const words = split(folded(text), word);
  const kept = words.filter((each) => !isArticle(each));
  // "A" may be the whole answer.
  return kept.length > 0 ? kept : words;
}

/** The same, with the symbols that carry meaning. An article is one only before a word. */
export function normalizedText(text: string): string {
  const parts = split(folded(text), wordOrSymbol);
  return parts
    .filter((part, at) => !isArticle(part) || !/[\p{L}\p{N}]/u.test(parts[at + 1] ?? ""))
    .join(" ");
}

/** "$50" may stand for "50", but not for "50%" or "€50". */
export function unitsAgree(a: string, b: string): boolean {
  const units = (text: string) => [...new Set(folded(text).match(/[\p{Sc}%‰°]/gu))].sort().join("");
  const [ofA, ofB] = [units(a), units(b)];
  return ofA === ofB || ofA === "" || ofB === "";
}
