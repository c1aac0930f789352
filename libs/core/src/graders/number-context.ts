// What the words and signs around a number say about it.
import { magnitudes } from "./plain-notation.ts";

/** A hyphen after a word or a number joins or subtracts; it is no sign. */
export const sign =
  /(?:(?<![\p{L}\p{N})}-])-(?:\*\*|\((?=\d*$))?(?:[A-Z]{0,2}\p{Sc}|[A-Z]{3} )?|(?<== ?)- |\b(?:[Nn]egative|(?<!\d )[Mm]inus) )$/u;

const formulaBefore =
  /(?:[\^√∛±]|[\p{L}\p{N}}]_|\\(?:sqrt(?:\[\d+\])?|pm|frac|binom|overline|bar|dot)|\b(?:sqrt|log|ln|sin|cos|tan|exp|root of)\b|(?:π|\bpi|[)}]) ?\/|\}\{[^{}]*|\\(?:sqrt|frac)\{[^{}]*|\d over)[ {(-]*$/u;
const formulaAfter =
  /^(?:\)?\^|_\{| ?[*×/]? ?(?:[π√]|\\?(?:pi|sqrt)\b|\\frac)|[a-z]\^| (?:squared|cubed|factorial|and a (?:half|quarter|third))\b|x[\dA-F]{2})/;

/** Such as 2√3, whose value could be anything. */
export const isInFormula = (before: string, after: string) =>
  formulaBefore.test(before) || formulaAfter.test(after);

const operatorBefore =
  /(?:[\d)] ?[+*×÷] ?|\d - |\b[a-z] ?\+ ?|\b[a-z] - |(?<![<\w/])[a-z] ?(?:[<>!]=|[<>≤≥≠]|\\(?:[lg]eq?|neq?)) ?)\p{Sc}?$/u;
const variableAfter = /^(?:[abinxyz]\b| ?[+*×] ?[a-z]\b)/;

/** Such as the 3 in "x + 3" or "x > 3". */
export const isOperand = (before: string, after: string) =>
  operatorBefore.test(before) || variableAfter.test(after);

const hedgeBefore =
  /(?:(?:\bnot|n't(?: be)?|\d%? or|\bbetween \S+ and) \p{Sc}?|\b(?:[A-Z]{3,}-|(?!Rs?$|USD|EUR)[A-Z][A-Za-z]?[A-Z]?))$/u;

/** It is denied, one of two, a footnote, a count of decimal places, or part of a name such as CO2. */
export const isAside = (before: string, after: string) =>
  hedgeBefore.test(before) ||
  (/\d.*\[$/.test(before) && after[0] === "]") ||
  /^ (?:decimal places?|significant (?:fig|digit))/.test(after);

const powers = new Map([
  ...magnitudes,
  ...Object.entries({ lakh: 5, crore: 7, 千: 3, 万: 4, 萬: 4, 亿: 8, 億: 8, k: 3 }),
]);
const powersOfMoney = new Map(Object.entries({ k: 3, m: 6, mn: 6, b: 9, bn: 9 }));

/** The words that multiply it, as in "5 hundred thousand" or "$2M". */
export function multiplierOf(before: string, after: string) {
  let [text, factor] = ["", 1n];
  for (const [written, word = ""] of after.matchAll(/ ?([a-z]+|\p{sc=Han})/giuy)) {
    const name = word.toLowerCase();
    const short = /\p{Sc}$/u.test(before) ? powersOfMoney.get(name) : undefined;
    // Without a currency, "300 K" is a temperature.
    const power = short ?? (word === "K" ? undefined : powers.get(name));
    if (power === undefined && name !== "dozen") break;
    factor *= power === undefined ? 12n : 10n ** BigInt(power);
    text += written;
  }
  return text ? { text, factor } : undefined;
}

const smallNumbers =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty".split(
    " ",
  );

/** The number of a text that is one word, or ends in such as "is three." */
export function speltAtEnd(text: string): number | undefined {
  const [, word = ""] = /(?:^|\bis |: )\**([a-z]+)[*.!\s]*$/i.exec(text.slice(-30)) ?? [];
  const number = smallNumbers.indexOf(word.toLowerCase());
  return number < 0 ? undefined : number;
}

/** It ends a phrase that announces the answer. */
export const announcesAnswer = (before: string) =>
  /(?:\banswer[*"]*(?: is:?|:)|####)[\s*"]*\p{Sc}?$/iu.test(before);
