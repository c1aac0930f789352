export const functionNames =
  "arcsin arccos arctan sinh cosh tanh sin cos tan cot sec csc sqrt exp abs floor ceil ln log binom root".split(
    " ",
  );
const greek = "alpha|beta|gamma|delta|theta|lambda|mu|sigma|phi|omega";
const names = functionNames.join("|");

/** A function with no brackets takes the next run of digits and letters: `sin 2x`, `log_2 8`. */
const applied = new RegExp(
  String.raw`(${names}) ?(?:_\(?(\w+?)\)?(?=[ (]))?(?:\^\(?(\d)\)?)? ?(\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|(?=[\w.])[\d.]*(?:pi|${greek}|[a-zA-Z](?![a-z]{2}))?)`,
  "g",
);
const token = new RegExp(
  String.raw`\s+|((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)|(${names})(?=\()|(pi|Infinity|${greek}|[a-zA-Z](?:_\(\w+\)|_\w)?)|([-+*/^!(),])|(.)`,
  "gs",
);

/** Rewrites LaTeX's groups from the innermost out. */
function withoutGroups(latex: string): string {
  const text = latex
    .replace(/\\frac ?\{([^{}]*)\} ?\{([^{}]*)\}/g, "(($1)/($2))")
    .replace(/\\d?binom ?\{([^{}]*)\} ?\{([^{}]*)\}/g, " binom($1,$2)")
    .replace(/\\sqrt ?\[(\w+)\] ?\{([^{}]*)\}/g, " root($2,$1)")
    .replace(/(?<!(?:frac|binom|[}\]]) ?)\{([^{}]*)\}/g, "($1)");
  return text === latex ? text : withoutGroups(text);
}

/** A formula in LaTeX or plain text, in the algebra library's syntax. Undefined if it is not one. */
export function toExpression(formula: string): string | undefined {
  const text = withoutGroups(
    formula
      .replace(/(\d*)\.(\d*)\\overline\{(\d+)\}/g, (_, whole, fixed, cycle: string) => {
        const period = "9".repeat(cycle.length) + "0".repeat(fixed.length);
        return `(0${whole}.${fixed}0+${cycle}/${period})`;
      })
      .replace(/(?<![\w.^}/])(\d+) ?\\frac\{(\d+)\}\{(\d+)\}/g, "($1+$2/$3)")
      .replace(/(?<![\w.^}/])(\d+) (\d+)\/(\d+)/g, "($1+$2/$3)")
      .replace(/\^\{(\d+)\}(?=[\d.])/g, "^($1)*"),
  )
    .replace(/(?<=\d) x (?=\d)|\\(?:times|cdot)(?![a-z])|[×·⋅]/g, "*")
    .replace(/\\div(?![a-z])|÷/g, "/")
    .replaceAll("**", "^")
    .replace(/√ ?([\d.]+|\w)/g, " sqrt($1)")
    .replaceAll("√", " sqrt")
    .replaceAll("π", " pi ")
    .replace(/\\infty|∞|\binf(?:inity)?\b/gi, "Infinity")
    .replace(/\|([^|]+)\|/g, " abs($1)")
    .replace(/\\l(floor|ceil)/g, " $1(")
    .replace(/\\r(?:floor|ceil)/g, ")")
    .replace(new RegExp(String.raw`\\(?=(?:${names}|${greek}|pi)(?![a-z]))`, "g"), " ")
    .replaceAll("[", "(")
    .replaceAll("]", ")")
    .replace(applied, (_, name, base, power, argument: string) => {
      const inner = argument.startsWith("(") ? argument.slice(1, -1) : argument;
      const call = `${name}(${inner}${base ? `,${base}` : ""})`;
      return power ? ` (${call}^${power})` : ` ${call}`;
    });
  const rest = text.replace(new RegExp(`${names}|${greek}|pi|Infinity`, "g"), "0");
  // Words are not products of variables.
  if (
    /[a-z]{4}|[a-z]{2} +[a-z\d]|[a-z\d] +[a-z]{3}|\d +\d/i.test(rest.replaceAll("0", "#")) ||
    /\d +\d|!!/.test(text)
  )
    return undefined;

  let expression = "";
  let afterValue = false;
  for (const [, number, name, symbol, operator, unknown] of text.matchAll(token)) {
    const part = number ?? name ?? symbol?.replace(/[()]/g, "") ?? operator;
    if (unknown) return undefined;
    if (part === undefined) continue;
    expression += afterValue && (!operator || operator === "(") ? `*${part}` : part;
    afterValue = operator ? operator === ")" || operator === "!" : !name;
  }
  return expression || undefined;
}
