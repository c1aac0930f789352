import { ClientError, graphql, ProblemFields, type ResultOf, unwrap } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { type LabelRow, readLabelTable } from "@scorecast/tables";
import { UsageError } from "../exit-codes.ts";
import { readStream } from "../files.ts";
import { type Block, lines, list, table, toned } from "../report/blocks.ts";
import { plural } from "../report/words.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

const Label = graphql(
  `mutation Label($input: LabelsSetInput!) {
    labelsSet(input: $input) { __typename ... on LabelsStored { count } ...ProblemFields }
  }`,
  [ProblemFields],
);

const Calibrate = graphql(`
  query Calibrate($id: ID!, $metric: String!) {
    calibration(scorecardId: $id, metric: $metric) {
      metric question labelled unmeasured agreement kappa
      interval { low high }
      classes
      confusion { label predicted count }
      disagreements { caseId trial label predicted }
    }
  }
`);

type Calibration = NonNullable<ResultOf<typeof Calibrate>["calibration"]>;

const disagreementsShown = 10;

function calibrationReport(calibration: Calibration): Block[] {
  const { metric, labelled, unmeasured, agreement, kappa, interval, classes } = calibration;
  const { confusion, disagreements } = calibration;
  const count = (label: string, predicted: string) =>
    String(
      confusion.find((each) => each.label === label && each.predicted === predicted)?.count ?? 0,
    );
  const shown = disagreements.slice(0, disagreementsShown);
  const some =
    shown.length < disagreements.length ? ` (first ${shown.length}; --json has more)` : "";
  return [
    lines(
      [
        toned("strong", metric),
        ` against ${plural(labelled, "label")}`,
        unmeasured > 0 ? toned("warning", `; ${unmeasured} more had no measured score`) : "",
      ],
      [
        toned("strong", `Kappa ${kappa === null ? "is undefined" : kappa.toFixed(4)}`),
        interval ? ` (95% interval ${interval.low.toFixed(2)} to ${interval.high.toFixed(2)})` : "",
        `, agreement ${formatValue(agreement, "RATIO")}`,
      ],
    ),
    table(
      ["Label", ...classes.map((name) => `>Scored ${name}`)],
      classes.map((label) => [label, ...classes.map((predicted) => count(label, predicted))]),
    ),
    ...list(
      toned("strong", `Disagreements${some}`),
      shown.map(({ caseId, trial, label, predicted }) => ({
        spans: [
          `${caseId}${trial ? `, trial ${trial}` : ""}: labelled ${label}, scored ${predicted}`,
        ],
      })),
    ),
  ];
}

async function readLabels(name: string, encoding: string | undefined): Promise<LabelRow[]> {
  const labels = await readLabelTable({ name, stream: await readStream(name) }, { encoding });
  const rows: LabelRow[] = [];
  for await (const row of labels.rows) rows.push(row);
  warn(labels.warnings);
  return rows;
}

/** The server's issues point at `labels[3]`; the user needs the row. */
const atRows = (rows: LabelRow[]) => (error: unknown) => {
  if (!(error instanceof ClientError) || error.issues.length === 0) throw error;
  const described = error.issues.map(({ path, message }) => {
    const place = rows[Number(path.match(/labels\[(\d+)\]/)?.[1])]?.place;
    return place ? `${place}: ${message}` : message;
  });
  throw new UsageError(described.join("\n"), { cause: error });
};

export async function calibrate(
  id: string,
  flags: JsonFlag & { metric: string; labels?: string; encoding?: string },
): Promise<void> {
  const { metric } = flags;
  const rows = flags.labels ? await readLabels(flags.labels, flags.encoding) : [];
  const calibration = await withSession(async ({ client }) => {
    const metrics = (await client.scorecard(id)).metrics.map((each) => each.metric);
    if (!metrics.includes(metric))
      throw new UsageError(`${id} has no metric "${metric}". It has: ${metrics.join(", ")}.`);
    for (const author of new Set(rows.map((row) => row.author))) {
      const own = rows.filter((row) => row.author === author);
      const labels = own.map(({ caseId, trial, label }) => ({ caseId, trial, label }));
      await client
        .request(Label, { input: { scorecardId: id, metric, author, labels } })
        .then(({ labelsSet }) => unwrap(labelsSet, "LabelsStored"))
        .catch(atRows(own));
    }
    return (await client.request(Calibrate, { id, metric })).calibration;
  });
  if (!calibration)
    throw new UsageError(`${metric} has no labels to be set against. Add --labels.`);
  print(flags, calibration, calibrationReport(calibration));
}
