import { parseExactJson } from "../exact-json.ts";
import { NotMeasured } from "../scores/score.ts";
import { notApplicable, quoted } from "./grader-kind.ts";
import { describeDifference, firstDifference } from "./json-difference.ts";
import { finalMath, sameMath } from "./math/same-math.ts";
import { patternCompiler } from "./pattern.ts";
import { readChoice } from "./read-choice.ts";
import { echoedNumber, lastNumber, sameNumber } from "./read-number.ts";
import { normalizedText, unitsAgree } from "./words.ts";

/** An output, as one mode has read it. */
export interface Reading {
  /** Throws `NotMeasured` where the mode cannot tell. */
  matches(answer: string): boolean | Promise<boolean>;
  /** Why it matches none of these answers. */
  mismatch(answers: string[]): string;
}
type Mode = (output: string, ignoreCase: boolean, task: string) => Reading;

const plain = (text: string) => text.replaceAll("\r\n", "\n").normalize("NFC").trim();
const listed = (texts: string[]) => texts.slice(0, 5).map(quoted).join(" or ");
const expectedAndGot = (wanted: string[], given: string | undefined, what = "answer") =>
  `Expected ${listed(wanted)}, and got ${given === undefined ? `no ${what}` : quoted(given)}.`;

function holdsNo(what: string, answer: string): never {
  return notApplicable(`The expected answer ${quoted(answer)} holds no ${what}. Use another mode.`);
}

/** Unlike missing evidence, this leaves the case undecided, and counts against coverage. */
function cannotTell(given: string, wanted: string, remedy: string): never {
  const reason = `This mode cannot tell whether ${quoted(given)} is ${quoted(wanted)}. ${remedy}`;
  throw new NotMeasured("UNSUPPORTED", reason);
}

export const answerModes = {
  exact(output, ignoreCase) {
    const read = (text: string) => (ignoreCase ? plain(text).toLowerCase() : plain(text));
    const json = (text: string) => (/^\s*[[{]/.test(text) ? parseExactJson(read(text)) : undefined);
    const [given, value] = [read(output), json(output)];
    const difference = (answer: string) => {
      const wanted = value === undefined ? undefined : json(answer);
      return wanted === undefined ? undefined : (firstDifference(wanted, value) ?? "none");
    };
    return {
      matches: (answer) => read(answer) === given || difference(answer) === "none",
      mismatch(answers) {
        const found = answers.length === 1 && difference(answers[0] ?? "");
        if (found && found !== "none") return describeDifference(found);
        return expectedAndGot(answers.map(plain), plain(output));
      },
    };
  },
  normalized(output) {
    const read = (text: string) => normalizedText(text) || plain(text);
    const given = read(output);
    return {
      matches: (answer) => read(answer) === given && unitsAgree(answer, output),
      mismatch: (answers) =>
        answers.map(read).includes(given)
          ? expectedAndGot(answers, plain(output))
          : expectedAndGot(answers.map(read), given),
    };
  },
  contains(output, ignoreCase) {
    const read = (text: string) => (ignoreCase ? plain(text).toLowerCase() : plain(text));
    const given = read(output);
    return {
      matches: (answer) => given.includes(read(answer)),
      mismatch: (answers) => `The output does not contain ${listed(answers)}.`,
    };
  },
  regex: (output, ignoreCase) => ({
    matches: async (answer) =>
      (await patternCompiler())((ignoreCase ? "(?i)" : "") + answer).test(output.trim()),
    mismatch: (answers) => `The output does not match ${listed(answers)}.`,
  }),
  "last-number"(output, _ignoreCase, task) {
    const given = lastNumber(output);
    const echoed = echoedNumber(output, task);
    return {
      matches(answer) {
        const wanted = lastNumber(answer, true) ?? holdsNo("number", answer);
        if (!given) return false;
        if (echoed && sameNumber(wanted, echoed) !== false) {
          const ask =
            "Its last number may only repeat the question. Ask for the answer in \\boxed{}, or use a judge.";
          cannotTell(echoed.text, wanted.text, ask);
        }
        const remedy = 'Use mode "math" for formulas, or "contains" for times, dates and codes.';
        return sameNumber(wanted, given) ?? cannotTell(given.text, wanted.text, remedy);
      },
      mismatch(answers) {
        const wanted = answers.flatMap((answer) => lastNumber(answer, true)?.text ?? []);
        return expectedAndGot(wanted, given?.text, "number");
      },
    };
  },
  choice(output) {
    const { picked, maybe = [] } = readChoice(output);
    return {
      matches(answer) {
        const wanted = readChoice(answer).picked ?? holdsNo("choice", answer);
        if (!wanted.split(", ").every((each) => maybe.includes(each))) return wanted === picked;
        const remedy = 'It names several letters. Ask for a last line "Answer: X", or use a judge.';
        return cannotTell(plain(output), wanted, remedy);
      },
      mismatch(answers) {
        const wanted = answers.flatMap((answer) => readChoice(answer).picked ?? []);
        return expectedAndGot(wanted, picked, "choice");
      },
    };
  },
  math(output) {
    const given = finalMath(output);
    return {
      async matches(answer) {
        const wanted = finalMath(answer);
        const remedy =
          "Ask for the answer in \\boxed{}, add this form to the case's alternatives, or use a judge.";
        return (await sameMath(wanted, given)) ?? cannotTell(given, wanted, remedy);
      },
      mismatch: (answers) => expectedAndGot(answers.map(finalMath), given || undefined),
    };
  },
} satisfies Record<string, Mode>;
