import { type Client, graphql, type ResultOf } from "@scorecast/client";
import { countOf, formatValue } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, webStream } from "../files.ts";
import { type Block, lines, list, type Span, table, toned } from "../report/blocks.ts";
import { Correction, correctionReport } from "../report/correction-report.ts";
import { shorten } from "../report/printable.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

const Calibrate = graphql(
  `
  query Calibrate($id: ID!, $metric: String!, $question: String) {
    scorecard(id: $id) { correction(metric: $metric, question: $question) { ...Correction } }
    calibration(scorecardId: $id, metric: $metric, question: $question) {
      metric question labelled unmeasured tied agreement kappa
      interval { low high }
      people { outputs agreement kappa interval { low high } }
      warnings
      classes
      confusion { label predicted count }
      disagreements { caseId trial label predicted }
      shown: disagreements(first: 10) {
        caseId trial label predicted
        result { outputPreview scores { metric reason } }
      }
    }
  }
`,
  [Correction],
);

type Calibration = NonNullable<ResultOf<typeof Calibrate>["calibration"]>;

function kappaLine(
  name: string,
  { kappa, interval, agreement }: Pick<Calibration, "kappa" | "interval" | "agreement">,
): Span[] {
  return [
    toned("strong", `${name} ${kappa === null ? "is undefined" : kappa.toFixed(4)}`),
    interval ? ` (95% interval ${interval.low.toFixed(2)} to ${interval.high.toFixed(2)})` : "",
    `, agreement ${formatValue(agreement, "RATIO")}`,
  ];
}

function calibrationReport(calibration: Calibration, correction: Block): Block[] {
  const { metric, labelled, unmeasured, people, warnings, classes } = calibration;
  const { tied, confusion, disagreements, shown } = calibration;
  const count = (label: string, predicted: string) =>
    String(
      confusion.find((each) => each.label === label && each.predicted === predicted)?.count ?? 0,
    );
  const some =
    shown.length < disagreements.length ? ` (first ${shown.length}; --json has more)` : "";
  return [
    lines(
      [
        toned("strong", metric),
        ` against ${countOf(labelled, "label")}`,
        unmeasured > 0 ? toned("warning", `; ${unmeasured} more had no measured score`) : "",
        tied > 0 ? toned("warning", `; ${tied} more left out, as their authors are tied`) : "",
      ],
      kappaLine("Kappa", calibration),
      ...(people
        ? [
            [
              ...kappaLine("Between people, kappa", people),
              ` on ${countOf(people.outputs, "output")}`,
            ],
          ]
        : []),
      ...warnings.map((warning) => [toned("warning", warning)]),
    ),
    correction,
    table(
      ["Label", ...classes.map((name) => `>Scored ${name}`)],
      classes.map((label) => [label, ...classes.map((predicted) => count(label, predicted))]),
    ),
    ...list(
      toned("strong", `Disagreements${some}`),
      shown.map(({ caseId, trial, label, predicted, result }) => ({
        spans: [
          `${caseId}${trial ? `, trial ${trial}` : ""}: labelled ${label}, scored ${predicted}`,
        ],
        details: Object.entries({
          output: result?.outputPreview,
          reason: result?.scores.find((score) => score.metric === metric)?.reason,
        }).flatMap(([name, text]) => (text ? `${name}: ${shorten(text, 240)}` : [])),
      })),
    ),
  ];
}

interface CalibrateFlags extends JsonFlag {
  metric: string;
  labels?: string;
  question?: string;
  author?: string;
  dryRun?: boolean;
  randomSample?: boolean;
  encoding?: string;
}

interface Stored extends Record<"added" | "replaced" | "unchanged", number> {
  changeId: string | null;
  warnings: string[];
}

async function storeLabels(client: Client, id: string, file: string, flags: CalibrateFlags) {
  const { metric, question, author, dryRun, randomSample, encoding } = flags;
  const query = new URLSearchParams({ filename: file });
  for (const [name, value] of Object.entries({
    metric,
    question,
    author,
    dryRun,
    randomSample,
    encoding,
  }))
    if (value) query.set(name, String(value));
  const route = `/api/scorecards/${encodeURIComponent(id)}/labels?${query}`;
  const response = await client.fetch(route, { method: "POST", body: await webStream(file) });
  const stored = (await response.json()) as Stored;
  warn(stored.warnings);
  return stored;
}

function storedLine({ added, replaced, unchanged, changeId }: Stored): string {
  const undo = changeId && replaced > 0 ? ` To go back: scorecast labels undo ${changeId}` : "";
  return `${countOf(added, "label")} added, ${replaced} replaced, ${unchanged} unchanged.${undo}`;
}

export async function calibrate(id: string, flags: CalibrateFlags): Promise<void> {
  const { metric, question, labels, dryRun } = flags;
  if (labels) await checkReadable(labels);
  else if (dryRun || flags.author || flags.randomSample)
    throw new UsageError("--author, --random-sample and --dry-run are about a file. Add --labels.");
  await withSession(async ({ client }) => {
    const metrics = (await client.scorecard(id)).metrics.map((each) => each.metric);
    if (!metrics.includes(metric))
      throw new UsageError(`${id} has no metric "${metric}". It has: ${metrics.join(", ")}.`);
    const stored = labels ? await storeLabels(client, id, labels, flags) : null;
    if (stored && dryRun)
      return print(flags, { stored }, `Nothing was stored. It would be: ${storedLine(stored)}`);

    const { calibration, scorecard } = await client.request(Calibrate, { id, metric, question });
    if (!calibration || !scorecard)
      throw new UsageError(`${metric} has no labels to be set against. Add --labels.`);
    const { shown: _shown, ...figures } = calibration;
    const { correction } = scorecard;
    const { corrected, reason: whyNotCorrected } = correction;
    const warnings = [...new Set([...figures.warnings, ...correction.warnings])];
    const unsaid = warnings.slice(figures.warnings.length);
    print(flags, { ...figures, warnings, corrected, whyNotCorrected, stored }, [
      ...(stored ? [lines([storedLine(stored)])] : []),
      ...calibrationReport(calibration, correctionReport({ ...correction, warnings: unsaid })),
    ]);
  });
}
