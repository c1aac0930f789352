const option = "(?:(?:[Oo]ptions?|[Cc]hoices?) )?[([]?";
/** "A" and "I" before a word are English, and neither "C++" nor "X-ray" is a choice. */
const letter = String.raw`(?![AI] (?!(?:is|n?or|and|because|since|as|which|but)\b)[a-z])[A-Z](?![\w'’#-]|\+\+|\.\w)`;
/** The option's own words may follow its letter, as in "A) Paris and C) Rome". */
const worded = String.raw`(?:\) [^\n.,;()]{1,40}?(?=,? (?:and|or) \(?[A-Z]\))| \([^\n()]{1,40}\)|[)\]])?`;
/** A letter that starts a clause of its own, as in "B, C is a distractor", is not listed. */
const further = String.raw`(?:${worded}(?: ?(?:,? ?(?:and|or|[&/+])|[,;]) ?| (?=[A-Z](?: [A-Z])*\.?$))${option}${letter}(?![)\]]? (?!and\b|or\b|are\b|because\b)[a-z])){0,25}`;

const denials = new RegExp(
  [
    String.raw`(?:\b(?:[Nn]ot|NOT|cannot|[Nn]either|nor|except|[Aa]ll but|rather than|instead of|(?:[Ee]liminat|[Ee]xclud)(?:es?|ed|ing)|[Rr]ul(?:es?|ed|ing) out)|n['’]t)(?: be| (?:think|believe) (?:that )?(?:the (?:\w+ )?answer is|it is|it['’]s))? ${option}${letter}${further}`,
    String.raw`\b(?:wrong|incorrect) (?:answer|option|choice)(?: is|:) ${option}${letter}`,
    String.raw`(?<![\w'’])(?<![Aa]nswer: )[A-Z]\)? (?:(?:is(?: not|n['’]t)|can(?:not|['’]t) be) (?:the )?(?:right|correct|answer|it)|is (?:wrong|incorrect|ruled out))\b`,
    String.raw`(?:°|\b[Vv]itamin|\b[Hh]epatitis) ?[A-Z]\b`,
  ].join("|"),
  "g",
);

const answerIs = String.raw`(?:\b(?:[Aa]nswers?|ANSWERS?|(?:correct|right|best) (?:option|choice)s?)(?:(?: is| are| would be)(?: therefore| thus| clearly| likely)?[\s:=-]|\s?[:=>\n-])|^(?:Final [Aa]|A)nswer (?=\(?[A-Z]\)?\.?$)|答案[是为:]{1,2})[\s:=-]{0,9}`;
const statements = [
  // A first line that is only the choice, or the whole reply.
  new RegExp(
    String.raw`(?<![\s\S])[([]?([A-Za-z]${further})[)\].:]{0,2}$(?!\s+\(?[A-Z]\)?$)`,
    "gm",
  ),
  new RegExp(
    String.raw`${answerIs}${option}((?:${letter}|[A-Za-z](?=[)\].]|, [a-z]{2}|$))${further})`,
    "gm",
  ),
  new RegExp(String.raw`\\boxed\{(?:\\(?:text|textbf|mathrm)\{)?\(?([A-Z]${further})[)}]`, "g"),
  // A change of mind at the very end.
  new RegExp(String.raw`(?:^|[.!?] )(?:It is|It['’]s|So,?) ${option}(${letter})[)\].]{0,2}$`, "g"),
];
/** The options in a list under "Answer:", or "AC" for two of them, become "A, C". */
const optionLines = /(?<=answers?:\n)(?:(?:- )?\(?[A-Z](?:[).] .{0,80}|\))?(?:\n|$)){2,26}/gi;
const runTogether =
  /(?<=(?<![\s\S])|[Aa]nswer(?::| is) |ANSWER: )(?=[A-H]{2})A?B?C?D?E?F?G?H?(?=\.?$)/gm;

const mentions = [
  /(?:^|\s)\(?([A-Z])\)|^([A-Z])[.:]\s|(?<![\s\S])([a-z])\) /gm,
  new RegExp(String.raw`(?<![\w'’.-])(${letter})`, "g"),
];
const wavering = new RegExp(String.raw`(?<![\w'’])[A-Z]\)? ?(?:or|/) ?${option}${letter}`);

export interface ChoiceReading {
  /** In order: "B", or "A, C". */
  picked?: string | undefined;
  /** Where the reply speaks of several letters and does not say which it picks: those letters. */
  maybe?: string[];
}

/**
 * What a reply to a multiple-choice question picks. Its last statement of an answer counts.
 * Wavering between letters picks none, and so does ruling one out.
 */
export function readChoice(reply: string): ChoiceReading {
  const text = reply
    .normalize("NFKC")
    .replace(/[*_`$"“”\r]/g, "")
    .replace(denials, "…")
    .trim()
    .replace(optionLines, (lines) => `${lines.match(/(?<=^[- (]*)[A-Z]/gim)?.join(", ")}\n`)
    .replace(runTogether, (letters) => [...letters].join(", "));
  const [last] = statements
    .flatMap((form) => [...text.matchAll(form)].slice(-1))
    .sort((a, b) => b.index - a.index);
  if (last?.[1]) {
    const stated = last[1].replace(/(?<=\) ).*?(?= (?:and|or) )| \([^()]{2,}\)/g, "").toUpperCase();
    const letters = [...new Set(stated.match(/\b[A-Z]\b/g))].sort();
    return /\bOR\b|\//.test(stated) ? {} : { picked: letters.join(", ") };
  }
  if (wavering.test(text)) return {};
  const [marked = [], bare = []] = mentions.map((form) => [
    ...new Set([...text.matchAll(form)].map((match) => match.slice(1).join("").toUpperCase())),
  ]);
  const named = marked.length > 0 ? marked : bare;
  return named.length === 1 ? { picked: named[0] } : { maybe: named };
}
