import { magnitudes, plainNotation, textCommand } from "../plain-notation.ts";
import type { Algebra, Samples } from "./algebra.ts";
import { functionNames } from "./to-expression.ts";

export type MathAnswer =
  | { kind: "value"; samples: Samples; unit?: string | undefined }
  /** `name` is the left side, where that is one variable. */
  | { kind: "equation"; name?: string | undefined; left: MathAnswer | undefined; right: MathAnswer }
  /** In order: a tuple, an interval, a vector or a matrix's row. */
  | { kind: "tuple"; brackets: string; items: MathAnswer[] }
  | { kind: "set"; bare: boolean; items: MathAnswer[] }
  | { kind: "union" | "without"; items: MathAnswer[] }
  | { kind: "words"; text: string };

const notUnit = `${functionNames.join("|")}|pi|inf|infinity|or|and|not|than|plus|minus|times|squared|cubed|halves|half|thirds?|quarters?|fourths?|(?:fif|six|seven|eigh|nin|ten|hundred|thousand)ths?|dozens?|hundreds|thousands|(?:m|b|tr)illions|factorial`;
const unitWord = String.raw`(?!(?:${notUnit})\b)(?:[a-z]{3,}|[mck]m|[mk]g|ml|ft|in|lb|oz|hr|sq)`;
const unitPower = String.raw`(?:\^\{?[23]\}?)?`;
const trailingUnit = new RegExp(
  String.raw`(?<=[\d})π]|pi)(?: ?(%|°[CF]?)|(?<=\d)(_\{?\d+\}?)| ?⟨((?!(?:${notUnit}|[ei])\b)[a-z][a-z /.]*⟩${unitPower})|((?: ?(?:[mck]m|[mk]g)| ${unitWord}| [msgh])${unitPower}(?:[ /](?:${unitWord}|[msh])${unitPower}){0,3}))$`,
  "i",
);

/** One spelling, with LaTeX's text between ⟨ and ⟩. */
export function tidyMath(text: string): string {
  const tidy = plainNotation(text)
    .replace(textCommand, (_, inner: string) => (inner.trim() ? ` ⟨${inner.trim()}⟩` : " "))
    .replace(/\^\{? ?⟨?(?:st|nd|rd|th)⟩?\}?|(?<=\d)(?:st|nd|rd|th)\b/g, "")
    .replace(/^\*\*(.*)\*\*\.?$|(?<!\\)\\[()[\]]|[$€£]/g, "$1")
    .replace(/(?<!\\)\\(?:leq?)(?![a-z])|<=/g, "≤")
    .replace(/(?<!\\)\\(?:geq?)(?![a-z])|>=/g, "≥")
    .replace(/\\pm(?![a-z])|\+\/-/g, "±")
    .replace(/\\langle/g, "(")
    .replace(/\\rangle/g, ")")
    .replace(/\s+/g, " ")
    .replace(/ ?\.? ?$/, "")
    .trim();
  // Within brackets, a comma parts two items.
  return /^[([]|^\\?\{/.test(tidy)
    ? tidy
    : tidy.replace(/(?<![\d.,])[1-9]\d{0,2}(?:[, ]\d{3})+(?![\d/]|,\d)/g, (n) =>
        n.replace(/[, ]/g, ""),
      );
}

/** Splits at a separator that is outside all brackets. A bracket that closes early gives nothing. */
function splitAt(text: string, separator: RegExp): string[] {
  const marks = new RegExp(String.raw`(${separator.source})|([([{])|[)\]}]`, "g");
  const parts: string[] = [];
  let [depth, from] = [0, 0];
  for (const { 0: mark, 1: parting, 2: opening, index } of text.matchAll(marks)) {
    if (parting === undefined) depth += opening ? 1 : -1;
    else if (depth === 0) {
      parts.push(text.slice(from, index).trim());
      from = index + mark.length;
    }
    if (depth < 0) return [];
  }
  return [...parts, text.slice(from).trim()];
}

/** "2 < x ≤ 5" and "x > 3", as intervals. */
function asInterval(text: string): string | undefined {
  const flipped = /^[^<≤]*$/.test(text);
  const parts = text.split(/ ?([<>≤≥]) ?/);
  if (flipped) parts.reverse();
  else if (/[>≥]/.test(text)) return undefined;
  const isVariable = (part = "") => /^[a-z]$/i.test(part);
  if (parts.length === 3 && isVariable(parts[0])) parts.unshift("-∞", "<");
  else if (parts.length === 3) parts.push("<", "∞");
  const [low, from = "", variable, to = "", high] = parts;
  if (parts.length !== 5 || !isVariable(variable)) return undefined;
  return `${/[≤≥]/.test(from) ? "[" : "("}${low},${high}${/[≤≥]/.test(to) ? "]" : ")"}`;
}

/** The structure of a tidied answer. Throws `SyntaxError` for a part that cannot be read. */
export function readMath(text: string, algebra: Algebra): MathAnswer {
  const read = (part: string) => readMath(part.trim(), algebra);
  const unmarked = text.replace(/[⟨⟩]/g, "");
  const members = (parts: string[]) =>
    parts.flatMap((part) =>
      part.split("±").length === 2
        ? ["+", "-"].map((sign) => read(part.replace("±", sign)))
        : read(part),
    );

  if (/^(?:\\emptyset|\\varnothing|∅|\\?\{ ?\\?\}|[Nn]o solutions?)$/.test(unmarked))
    return { kind: "set", bare: false, items: [] };
  if (/^(?:\\mathbb ?\{?R\}?|all real numbers)$/i.test(unmarked)) return read("(-∞,∞)");
  const member = /^[a-z] ?(?:\\in(?![a-z])|∈)(.+)$/i.exec(text)?.[1];
  if (member) return read(member);
  const matrix = /^\\begin\{([pb]matrix)\}(.*?)(?:\\\\ ?)?\\end\{\1\}$/.exec(text)?.[2];
  if (matrix) {
    const rows = matrix.split("\\\\").map((row) => row.split("&").map(read));
    const tuple = (items: MathAnswer[]): MathAnswer => ({ kind: "tuple", brackets: "", items });
    const flat = rows.length === 1 || rows.every((row) => row.length === 1);
    return tuple(flat ? rows.flat() : rows.map(tuple));
  }

  const united = splitAt(
    text,
    /[<>≤≥]/.test(text) ? /⟨?\bor\b⟩?/ : /\\cup|∪|(?<=[)\]]) ?U ?(?=[([])/,
  );
  if (united.length > 1) return { kind: "union", items: united.map(read) };
  const reduced = splitAt(text, /\\setminus|\\backslash/);
  if (reduced.length > 1) return { kind: "without", items: reduced.map(read) };
  if (/^[\p{L} '⟨⟩-]+$/u.test(text) && /\p{L}{3}/u.test(text) && !algebra.samples(text)?.length)
    return { kind: "words", text: unmarked };
  const listed = splitAt(text, /,? ?⟨?\b(?:and|or)\b⟩?|[,;]/);
  if (listed.length > 1 || (text.split("±").length === 2 && !/^\\?\{/.test(text)))
    return { kind: "set", bare: true, items: members(listed) };
  const interval = /[<>≤≥]/.test(text) && asInterval(text);
  if (interval) return read(interval);
  const [left = "", ...others] = splitAt(text, /=/);
  if (others.length > 0) {
    const name = /^(?:\\?[a-z]+(?:_\S+)?(?:\([a-z]\))?|\([a-z](?:, ?[a-z])+\))$/i.test(left)
      ? left
      : undefined;
    const samples = algebra.samples(left);
    return {
      kind: "equation",
      name,
      left: samples && { kind: "value", samples },
      right: read(others.at(-1) ?? ""),
    };
  }

  const [, open = "", inner = "", close = ""] = /^(\\?\{|[([])(.*?)(\\?\}|[)\]])$/.exec(text) ?? [];
  const items = splitAt(inner, /,/);
  if (open.endsWith("{") && items.length > (open === "{" ? 1 : 0))
    return { kind: "set", bare: false, items: members(items) };
  if (items.length > 1) return { kind: "tuple", brackets: open + close, items: items.map(read) };
  return readValue(text, algebra);
}

function readValue(given: string, algebra: Algebra): MathAnswer {
  const text = given
    .replace(
      / ⟨?(hundred|thousand|[mb]illion|trillion)\b ?/i,
      (mark, word: string) =>
        `*10^{${magnitudes.get(word.toLowerCase())}} ${mark.includes("⟨") ? "⟨" : ""}`,
    )
    .replace(/ ?⟨⟩| $/, "");
  const found = trailingUnit.exec(text);
  const samples = algebra.samples(text.slice(0, found?.index).replace(/[⟨⟩]/g, ""));
  if (!samples) throw new SyntaxError(`Not a formula: ${text}`);
  const unit = found?.[0].replace(/[⟨⟩{}.]/g, "").trim();
  return { kind: "value", samples, unit };
}
