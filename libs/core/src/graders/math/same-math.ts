import { lastBoxed } from "../last-boxed.ts";
import { lastNumber, sameNumber } from "../read-number.ts";
import { normalizedText } from "../words.ts";
import { type Algebra, loadAlgebra } from "./algebra.ts";
import { type MathAnswer, readMath, tidyMath } from "./read-math.ts";
import { sameRegion } from "./regions.ts";

/** With the bounds on values in `Algebra`, this bounds the time that one answer can take. */
const longestFormula = 400;
const plainNumber = /^-?(?:\d*\.?\d+|\d+\/[1-9]\d*|\\frac\{\d+\}\{[1-9]\d*\})$/;
const courtesy = /(?<=[\n.!]) ?(?:(?:I h|H)ope (?:this|that|it)|Let me know|Feel free)\b.*$/;
const hedge =
  /\b(?:not|or)\b|n't|\b(?:than|least|most|over|under|above|below|twice|(?:root|square|cube|half) of) -?[\d.,/]+\D*$/;
/** A `$` with a partner is LaTeX's. */
const currencies = [/\\\$|^\$[^$]*$|\bdollars?\b/i, /¢|\bcents?\b/i, /€|\beuros?\b/i, /£/];

/** The last `\boxed{}`, else what follows the last "answer is" or "####", else the last line. */
export function finalMath(text: string): string {
  const boxed = lastBoxed(text);
  if (boxed !== undefined) return boxed;
  const end = text.trim().slice(-5000);
  const stated = [
    ...end.matchAll(/(?:\banswer(?:\*\*)?(?: is\b:?|:)(?:\*\*)?|^####|^A:)(?=\s*(.+))/gim),
  ].at(-1)?.[1];
  const lines = end
    .replace(courtesy, "")
    .split("\n")
    .filter((line) => !/^\s*(?:\$\$|\\\])?\s*$/.test(line));
  const line = (/^(?:\$\$|\\\[)?\s*$/.test(stated ?? "") ? lines.at(-1) : stated) ?? "";
  const typeset = [...line.matchAll(/\$\$?([^$]+)\$(?!\d)|\\[([](.+?)\\[)\]]/g)];
  const [only] = typeset;
  // A sentence that ends in its one formula.
  const ends =
    only && typeset.length === 1 && !/[\p{L}\d]/u.test(line.slice(only.index + only[0].length));
  return (
    ends
      ? (only[1] ?? only[2] ?? line)
      : (line.split(/(?<=[^.])\. (?=[A-Z])/).at(stated ? 0 : -1) ?? "")
  ).trim();
}

/** Whether two answers say the same. Undefined where that cannot be told. */
export async function sameMath(expected: string, given: string): Promise<boolean | undefined> {
  if (given === "") return false;
  if (expected === given) return true;
  if (Math.max(expected.length, given.length) > longestFormula)
    return byNumber(expected, given) && undefined;
  const [owed, paid] = [expected, given].map((text) => currencies.find((mark) => mark.test(text)));
  if (owed && paid && !paid.test(expected) && !owed.test(given)) return undefined;
  const [wanted, said] = [tidyMath(expected), tidyMath(given)];
  const spelling = (text: string) =>
    text.replace(/[⟨⟩]|(?<!\d) | (?!\d)/g, "").replace(/^\((\w)\)$/, "$1");
  const [x, y] = [spelling(wanted), spelling(said)];
  if (x === y) return true;
  // As products of variables, "Yes" would not be "yes", and the order "ABC" would be "CBA".
  if (/^\p{L}{2,}$/u.test(x) && x.toLowerCase() === y.toLowerCase()) return true;
  if (/^[A-Z]{3,}$/.test(x) && /^[A-Z]{3,}$/.test(y)) return false;

  // Most answers are plain numbers, for which the library need not be loaded.
  if (plainNumber.test(wanted) && plainNumber.test(said)) return byNumber(wanted, said);

  const algebra = await loadAlgebra();
  const read = (text: string) => {
    try {
      return readMath(text, algebra);
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  };
  const [a, b] = [read(wanted), read(said)];
  if (a && b) return same(a, b, algebra);
  // The answer may be a sentence that ends in a number.
  const isSentence = /(?<![\\a-z])[a-z]{2,} /i.test(said);
  if (!isSentence || !plainNumber.test(wanted)) return undefined;
  const matches = byNumber(expected, given);
  // The last of several numbers need not be the answer.
  const numbers = said.match(/-?\d+(?:[.,/]\d+)*/g) ?? [];
  if (numbers.length > 1 && numbers.some((each) => byNumber(expected, each))) {
    if (!matches || !/(?:=|\bis) ?\D?[\d.,/-]+\D*$/.test(said)) return undefined;
  }
  return matches && (hedge.test(said) ? undefined : true);
}

function byNumber(expected: string, given: string): boolean | undefined {
  const [wanted, said] = [lastNumber(expected, true), lastNumber(given)];
  return wanted && said ? sameNumber(wanted, said) : wanted && false;
}

type Told = boolean | undefined;
const every = (told: Told[]) =>
  told.includes(false) ? false : told.includes(undefined) ? undefined : true;
const some = (told: Told[]) =>
  told.includes(true) ? true : told.includes(undefined) ? undefined : false;

function same(a: MathAnswer, b: MathAnswer, algebra: Algebra): Told {
  const inOrder = (xs: MathAnswer[], ys: MathAnswer[]) =>
    xs.length === ys.length && every(xs.map((x, at) => same(x, ys[at] as MathAnswer, algebra)));

  if (a.kind === "equation" && b.kind === "equation") return sameEquation(a, b, algebra);
  if (b.kind === "equation") return same(b, a, algebra);
  if (a.kind === "equation") {
    // "x =" may be left out, and so may the sum that led to a number.
    const isSum = a.left?.kind === "value" && algebra.real(a.left.samples) !== undefined;
    return (a.name !== undefined || isSum) && same(a.right, b, algebra);
  }
  if (a.kind === "words" && b.kind === "words") {
    const [x, y] = [` ${normalizedText(a.text)} `, ` ${normalizedText(b.text)} `];
    return x === y || (y.includes(x) ? undefined : false);
  }
  if (a.kind === "value" && b.kind === "value") return sameValue(a, b, algebra);
  if ([a.kind, b.kind].some((kind) => kind === "union" || kind === "without"))
    return sameRegion(a, b, algebra);
  if (a.kind === "tuple" && b.kind === "tuple") {
    // Only a pair can be an interval, whose brackets count.
    const alike = a.items.length !== 2 || !a.brackets || !b.brackets || a.brackets === b.brackets;
    return alike && inOrder(a.items, b.items);
  }
  if (isPoint(a) !== isPoint(b) && "items" in a && "items" in b) {
    // "x = 1, y = 2" is "(1, 2)". Whether "2, 1" means the same cannot be told.
    const unnamed = (isPoint(a) ? b : a).items;
    if (!unnamed.some(({ kind }) => kind === "equation"))
      return inOrder(a.items, b.items) || (inOrder(a.items, b.items.toReversed()) && undefined);
  }
  if (a.kind === "set" && b.kind === "set") {
    const table = a.items.map((x) => b.items.map((y) => same(x, y, algebra)));
    const columns = b.items.map((_, at) => table.map((row) => row[at]));
    return a.items.length === b.items.length && every([...table, ...columns].map(some));
  }
  if (b.kind === "set") return same(b, a, algebra);
  if (a.kind !== "set") return false;
  // "3, 4" may be the point (3, 4), or two solutions.
  if (b.kind === "tuple" && a.bare) return inOrder(a.items, b.items) && undefined;
  // "0.5, 1/2" says one thing twice.
  return a.items.length > 0 && every(a.items.map((item) => same(item, b, algebra)));
}

/** Values for different variables, as opposed to several solutions for one. */
function isPoint(answer: MathAnswer): boolean {
  if (answer.kind !== "set") return false;
  const names = answer.items.map((item) => item.kind === "equation" && item.name?.split("_")[0]);
  return names.every(Boolean) && new Set(names).size > 1;
}

type Of<Kind> = Extract<MathAnswer, { kind: Kind }>;

function sameEquation(a: Of<"equation">, b: Of<"equation">, algebra: Algebra): Told {
  if (a.name !== undefined && a.name === b.name) return same(a.right, b.right, algebra);
  const [x, y] = [a, b].map(({ left, right }) =>
    left?.kind === "value" && right.kind === "value"
      ? algebra.combine("subtract", left.samples, right.samples)
      : undefined,
  );
  if (!x || !y) return undefined;
  // With everything on one side, one is a multiple of the other.
  const ratio = algebra.real(algebra.combine("divide", x, y));
  if (ratio === undefined) return false;
  return ratio !== 0 && Number.isFinite(ratio) && algebra.real(x) === undefined;
}

function sameValue(a: Of<"value">, b: Of<"value">, algebra: Algebra): Told {
  const [from, to] = [unitName(a.unit), unitName(b.unit)];
  const equal = algebra.same(a.samples, b.samples);
  const scaledBy = (factor: Of<"value">["samples"] | undefined, x: Of<"value">, y: Of<"value">) =>
    factor && algebra.same(algebra.combine("multiply", x.samples, factor), y.samples);
  if (from === to) return equal;
  if (from === "" && to !== "") return sameValue(b, a, algebra);
  // A unit may be left out. A percentage is also its share, and an angle its radians.
  if (to === "") {
    const factor = { "%": "1/100", deg: "pi/180" }[from];
    return equal || (factor ? scaledBy(algebra.samples(factor), a, b) : equal);
  }
  const factor = algebra.factor(from, to);
  // Degrees of temperature, and the digits of two bases, are no multiples of each other.
  if (/^[°_]/.test(from) && from[0] === to[0]) return undefined;
  if (factor === undefined) return equal && undefined;
  return factor !== null && scaledBy(factor, a, b);
}

function unitName(unit = ""): string {
  return unit
    .replace(/^(?:°|degrees?)$/i, "deg")
    .replace(/^percent$/i, "%")
    .replace(/^(?:square|sq) (\w+)$/i, "$1^2")
    .replace(/^cubic (\w+)$/i, "$1^3")
    .replace(/(?<=ch)es\b|(?<=[a-z]{3})s\b/g, "")
    .replace(" per ", "/");
}
