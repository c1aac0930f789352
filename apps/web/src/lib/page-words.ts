/** The server words its remedies for eval files and the command line. A page has controls instead. */
const rewordings: [RegExp, string][] = [
  [/ \(--[a-z-]+\)/g, ""],
  [/ (See "scorecast \w+ list"|"scorecast list" shows [^.]*)\./g, ""],
  [/with "scorecast secret set[^"]*"/g, "in Settings"],
  [/"scorecast resume" goes on with one/g, "Resume goes on with one"],
  [/with "fields"(, as in fields: \{[^}]*\})?/g, "under Columns"],
  [/set the "encoding" option/g, "give its Encoding"],
  [/The "sheet" option chooses another/g, "Choose another under Sheet"],
  [/set "header: false"/g, "say so under First row"],
  [/give its path in the "rows" option/g, "give the path to it"],
  [/"rows" is ("[^"]*"), but/g, "The path is $1, but"],
  [/\bfields\.(\w+) is /g, "The $1 column is "],
  [/or leave "version" out/g, "or leave Version empty"],
  [/([Ss])et the run's "against" to/g, "$1et “Compare with” to"],
  [/The outputs in "against"/g, "The outputs to compare with"],
  [/Set the run's "model"/g, "Give a Model under More options"],
  [/Give the [Mm]odel a "price"/g, "Give the model a price"],
  [/Raise budgetUsdPerDay, or lower sample/g, "Edit it to raise the budget, or to score less"],
];

export const inPageWords = (text: string) =>
  rewordings.reduce((worded, [from, to]) => worded.replace(from, to), text);

/** `passThreshold` reads `Pass threshold`. */
export const labelOf = (name: string) =>
  name.charAt(0).toUpperCase() +
  name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** `graders[0].config.maxSteps` reads `Grader 1, max steps`. */
export const placeOf = (path: string) =>
  labelOf(
    path
      .replace(/^addG/, "g")
      .replace(/\.config\b|Usd\b/g, "")
      .replace(/s?\[(\d+)]/g, (_, place) => ` ${Number(place) + 1}`)
      .replaceAll(".", ", "),
  );
