const option = "(?:(?:[Oo]ptions?|[Cc]hoices?) )?[([]?";
/** "A" and "I" before a word are English, not choices. */
const letter = String.raw`(?![AI] (?!is\b|n?or\b|and\b|because\b|since\b)[a-z])[A-Z](?![\w'’-]|\.\w)`;
/** A letter that starts a clause of its own, as in "B, C is a distractor", is not listed. */
const further = String.raw`(?:[)\]]? ?(?:,? ?(?:and|or|[&/])|,) ?${option}${letter}(?! (?!and\b|or\b|are\b|because\b)[a-z])){0,25}`;

const denials = new RegExp(
  [
    String.raw`(?:\b(?:[Nn]ot|NOT|cannot|[Nn]either|nor|except|rather than|instead of)|n['’]t)(?: be| (?:think|believe) (?:that )?(?:the (?:\w+ )?answer is|it is|it['’]s))? ${option}${letter}${further}`,
    String.raw`\b(?:wrong|incorrect) (?:answer|option|choice)(?: is|:) ${option}${letter}`,
    String.raw`(?<![\w'’])(?<![Aa]nswer: )[A-Z]\)? (?:is(?: not|n['’]t) (?:the )?(?:right|correct|answer|it)|is (?:wrong|incorrect))\b`,
  ].join("|"),
  "g",
);

const statements = [
  new RegExp(String.raw`^[([]?([A-Za-z]${further})[)\].:]{0,2}$`, "g"),
  new RegExp(
    String.raw`\b(?:[Aa]nswers?|ANSWERS?)(?: is| are| would be)?[\s:=-]{1,9}${option}((?:[A-HJ-Z](?![\w'’])|[A-Za-z](?=[)\].,]|$))${further})`,
    "gm",
  ),
  new RegExp(String.raw`\\boxed\{(?:\\(?:text|textbf|mathrm)\{)?\(?([A-Z]${further})\)?\}`, "g"),
];
const mentions = [
  /(?:^|\s)\(?([A-Z])\)|^([A-Z])[.:]\s/gm,
  new RegExp(String.raw`(?<![\w'’.-])(${letter})`, "g"),
];

/**
 * The letters that a reply to a multiple-choice question picks, in order: "B", or "A, C". Its last
 * statement of an answer counts. Wavering between letters picks none, and so does ruling one out.
 */
export function pickedChoice(reply: string): string | undefined {
  const text = reply
    .normalize("NFKC")
    .replace(/[*_`$]/g, "")
    .replace(denials, "…")
    .trim();
  const [last] = statements
    .flatMap((form) => [...text.matchAll(form)].slice(-1))
    .sort((a, b) => b.index - a.index);
  const stated = last?.[1]?.toUpperCase();
  if (stated) {
    const letters = [...new Set(stated.match(/\b[A-Z]\b/g))].sort();
    return /\bOR\b|\//.test(stated) ? undefined : letters.join(", ");
  }
  const named = mentions
    .map((form) => [...text.matchAll(form)].map((match) => match[1] ?? match[2]))
    .find((found) => found.length > 0);
  return new Set(named).size === 1 ? named?.[0] : undefined;
}
