import { lastBoxed } from "./last-boxed.ts";
import {
  announcesAnswer,
  isAside,
  isInFormula,
  isOperand,
  multiplierOf,
  sign,
  speltAtEnd,
} from "./number-context.ts";
import { plainNotation, textCommand } from "./plain-notation.ts";

/** A numerator and a denominator, so that no digit is lost. */
type Ratio = readonly [bigint, bigint];

export interface NumberReading {
  /** As it was written, for reasons. */
  text: string;
  /** Absent where the text does not settle it. */
  value?: Ratio | undefined;
  /** What else may have been meant. "anything" for part of a formula, such as 2√3. */
  maybe: Ratio[] | "anything";
  /** A currency's sign, or "%". */
  unit?: string | undefined;
  /** The numbers before it, nearest first. Of a whole answer, those that are part of it. */
  earlier?: string[];
}

/** Only the text around the last digit is read, which bounds the work. */
const reach = 1000;

const numeral = new RegExp(
  [
    String.raw`\d{1,4}(?:-\d{1,4}){2,}`,
    String.raw`(?<![\d.,])[1-9]\d{0,2}(?: \d{3})+(?![\d/])(?:[.,]\d+)?`,
    String.raw`(?:\d+ (?=\d+\/\d))?(?:\d+|(?<![\p{L}\p{N}.)])\.\d+)(?:(?:[.,:']| ?\/ ?-?)\d+)*(?:[eE][+-]?\d+)?`,
  ].join("|"),
  "gu",
);
const grouped =
  /^(?:[1-9]\d*(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3}|\d{1,3}(?:[ ']\d{3})+)(?:\.\d+)?$/;

function simplified(text: string): string {
  return (
    plainNotation(text)
      .replace(textCommand, "$1")
      .replace(/<\/h\d>/g, "")
      .replace(/(?<=\d)_(?=\d{3}(?!\d))/g, ",")
      .replace(/(?<=\d)(?: and |-)(?=[1-9]\/\d{1,2}\b)/g, " ")
      .replace(/\\(?:times|cdot)\b|·/g, "×")
      .replace(/(\d ?)?\\frac\{(-?)([\d.,]+)\} ?\{(-?[\d.,]+)\}/g, (_, whole, minus, top, bottom) =>
        [whole ? `${whole.trim()} ` : "", minus, top, "/", bottom].join(""),
      )
      .replace(/--(?=\d+\/)/g, "")
      .replace(/(?<=\d) ?[x×*] ?10(?:\^|\*\*)(?:[{(]([+-]?\d+)[})]|([+-]?\d+))/g, "e$1$2")
      // The exponent of a unit is not the answer.
      .replace(/(?<=(?<![\\a-z])(?!pi)(?:[a-z]{2,12}|[ms]))\^(?:\{-?[1-3]\}|-?[1-3](?!\d))/gi, "")
      .replace(/(?<=\d ?[ckm]?m)[23]\b|\^\{(?:st|nd|rd|th)\}/g, "")
  );
}

function scaled([top, bottom]: Ratio, exponent: number): Ratio {
  const power = 10n ** BigInt(Math.abs(exponent));
  return exponent < 0 ? [top, bottom * power] : [top * power, bottom];
}

function decimalOf(text: string): Ratio | undefined {
  const [mantissa = "", exponent = "0"] = text.toLowerCase().split("e");
  const digits = grouped.test(mantissa) ? mantissa.replace(/[, ']/g, "") : mantissa;
  if (!/^-?\d*\.?\d+$/.test(digits) || Math.abs(Number(exponent)) > reach) return undefined;
  const [whole, decimals = ""] = digits.split(".");
  return scaled([BigInt(whole + decimals), 1n], Number(exponent) - decimals.length);
}

function ratioOf(text: string): Ratio | undefined {
  const [, whole = "0", over, under] = /^(?:(\d+) (?=\d))?([^/ ]+) ?\/ ?([^/]+)$/.exec(text) ?? [];
  if (over === undefined || under === undefined) return decimalOf(text);
  const [top, bottom] = [decimalOf(over), decimalOf(under)];
  if (!top || !bottom || bottom[0] === 0n) return undefined;
  const denominator = top[1] * bottom[0];
  return [BigInt(whole) * denominator + top[0] * bottom[1], denominator];
}

/** "1,5" may be a list or a decimal comma, and "10:30" a time or a ratio. */
function guessesAt(text: string): Ratio[] {
  const european = text.replace(/[. ]/g, "").replace(",", ".");
  const texts = [european, text.replace(":", "/"), ...text.split(/[^\d.]+/)];
  return texts.map(ratioOf).filter((ratio) => ratio !== undefined);
}

/**
 * The number in the last `\boxed{}`, else the last one in the text. `whole` says that the text is
 * an answer and nothing else, so that "(3, 4)" is not read as 4.
 */
export function lastNumber(given: string, whole = false): NumberReading | undefined {
  const boxed = lastBoxed(given);
  const source = boxed?.replace(/^- /, "-") ?? given;
  const spelt = whole ? undefined : speltAtEnd(source);
  if (spelt !== undefined) return { text: String(spelt), value: [BigInt(spelt), 1n], maybe: [] };
  const end = source.search(/\p{N}\P{N}*$/u);
  if (end < 0) return undefined;
  const text = simplified(source.slice(Math.max(0, end - reach), end + 40));
  const others = [...text.matchAll(numeral)].reverse();
  const match = others.shift();
  if (!match) return undefined;

  const [written] = match;
  if (written.length > reach / 2) return { text: written, maybe: [] };
  const { before, minus, after } = around(text, match);
  const line =
    `${before.split(/\n|(?<![<>!])[=≈] ?|: /).at(-1)}${minus}${written}${after.split("\n")[0]}`.trim();
  const compound =
    /\d.*\d/.test(line.replace(written, "0").replace(/\\infty|∞/g, "0")) &&
    !/(?<![\\a-z])[a-z]{3}/i.test(line);
  if (isInFormula(before, after) || (compound && (whole || boxed)) || (boxed && after[0] === "!"))
    return { text: line, maybe: "anything" };

  const signed = ([top, bottom]: Ratio): Ratio => [minus ? -top : top, bottom];
  const shown = (minus && "-") + written;
  const ratio = ratioOf(written);
  if (!ratio) return { text: shown, maybe: guessesAt(written).map(signed) };
  const value = signed(ratio);

  // "The answer is 18 (9 * 2)" ends in another number than it gives. A sum does end in its result.
  const stated = /[=≈] ?\D?$/.test(before) || announcesAnswer(before) ? [] : others;
  const rival = isAside(before, after)
    ? (others[0] ?? match)
    : stated.find((other) => announcesAnswer(around(text, other).before));
  if (rival && (rival === match || rival[0] !== written)) {
    const [top, bottom] = ratioOf(rival[0]) ?? value;
    return { text: line, maybe: [value, [around(text, rival).minus ? -top : top, bottom]] };
  }
  if (isOperand(before, after)) return { text: line, maybe: [value] };

  const earlier = whole && !isOneQuantity(text, others.length + 1) ? [] : others.map(([n]) => n);
  const unit = /^ ?%/.test(after) ? "%" : /\p{Sc}$/u.exec(before + minus)?.[0];
  const multiplier = multiplierOf(before + minus, after);
  // The question may have asked for the answer in millions, or for a share.
  return multiplier
    ? {
        text: shown + multiplier.text,
        value: [value[0] * multiplier.factor, value[1]],
        maybe: [value],
      }
    : { text: shown, value, maybe: unit === "%" ? [scaled(value, -2)] : [], unit, earlier };
}

function around(text: string, { index, 0: written }: RegExpExecArray) {
  const ahead = text.slice(Math.max(0, index - 60), index);
  const minus = sign.exec(ahead)?.[0] ?? "";
  const before = ahead.slice(0, ahead.length - minus.length);
  return { before, minus, after: text.slice(index + written.length) };
}

/** "2 hours 30 minutes" and "March 5, 2024" are, but a sentence or a worked sum is not. */
const isOneQuantity = (text: string, numbers: number) =>
  !/\n|#|\d ?=/.test(text.trim()) && (text.match(/\p{L}+/gu)?.length ?? 0) < 2 * numbers;

/**
 * In "She eats 72 eggs in 12 weeks", the 12 may only repeat the question. If so, this is a reading
 * that might be any of that sentence's numbers.
 */
export function echoedNumber(output: string, task: string): NumberReading | undefined {
  if (lastBoxed(output) !== undefined) return undefined;
  const sentences = output.slice(-reach).split(/\n|[.!?] /);
  const sentence = sentences.findLast((each) => /\d/.test(each)) ?? "";
  const numbers = [...sentence.matchAll(numeral)];
  const last = numbers.at(-1);
  if (!last || numbers.length < 2) return undefined;
  // What follows a sign or "is" has been worked out, whatever the question holds.
  if (/(?:[=≈:>#]|\b(?:is|are|was|be|equals)) *[*\p{Sc}-]*$/u.test(sentence.slice(0, last.index)))
    return undefined;
  const asked = new Set(task.match(numeral));
  const own = numbers.map(([written]) => written).filter((written) => !asked.has(written));
  if (!asked.has(last[0]) || own.length === 0) return undefined;
  return {
    text: sentence.trim(),
    maybe: [last[0], ...own].map(ratioOf).filter((ratio) => ratio !== undefined),
  };
}

/** Whether `b` gives the answer `a`. Undefined where it depends on how one of them is read. */
export function sameNumber(a: NumberReading, b: NumberReading): boolean | undefined {
  const equal = (x: Ratio, y: Ratio) => x[0] * y[1] === y[0] * x[1];
  if (a.value && b.value ? equal(a.value, b.value) : a.text === b.text) {
    if (a.unit && b.unit && a.unit !== b.unit) return false;
    return (a.earlier ?? []).every((part, at) => part === b.earlier?.[at]) || undefined;
  }
  if (a.maybe === "anything" || b.maybe === "anything") return undefined;
  const [ofA, ofB] = [a.value ? [a.value] : a.maybe, b.value ? [b.value] : b.maybe];
  const overlap = (xs: Ratio[], ys: Ratio[]) => xs.some((x) => ys.some((y) => equal(x, y)));
  return overlap(a.maybe, ofB) || overlap(ofA, b.maybe) ? undefined : false;
}
