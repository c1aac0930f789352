import { type Client, graphql, type ResultOf } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, webStream } from "../files.ts";
import { type Block, lines, list, table, toned } from "../report/blocks.ts";
import { shorten } from "../report/printable.ts";
import { plural } from "../report/words.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

const Calibrate = graphql(`
  query Calibrate($id: ID!, $metric: String!) {
    calibration(scorecardId: $id, metric: $metric) {
      metric question labelled unmeasured tied agreement kappa
      interval { low high }
      classes
      confusion { label predicted count }
      disagreements { caseId trial label predicted }
      shown: disagreements(first: 10) {
        caseId trial label predicted
        result { outputPreview scores { metric reason } }
      }
    }
  }
`);

type Calibration = NonNullable<ResultOf<typeof Calibrate>["calibration"]>;

function calibrationReport(calibration: Calibration): Block[] {
  const { metric, labelled, unmeasured, agreement, kappa, interval, classes } = calibration;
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
        ` against ${plural(labelled, "label")}`,
        unmeasured > 0 ? toned("warning", `; ${unmeasured} more had no measured score`) : "",
        tied > 0 ? toned("warning", `; ${tied} more left out, as their authors are tied`) : "",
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
  encoding?: string;
}

async function storeLabels(
  client: Client,
  id: string,
  { metric, labels, encoding }: CalibrateFlags,
) {
  if (!labels) return;
  const query = new URLSearchParams({ filename: labels, metric, ...(encoding && { encoding }) });
  const route = `/api/scorecards/${encodeURIComponent(id)}/labels?${query}`;
  const response = await client.fetch(route, { method: "POST", body: await webStream(labels) });
  warn(((await response.json()) as { warnings: string[] }).warnings);
}

export async function calibrate(id: string, flags: CalibrateFlags): Promise<void> {
  const { metric, labels } = flags;
  if (labels) await checkReadable(labels);
  const { calibration } = await withSession(async ({ client }) => {
    const metrics = (await client.scorecard(id)).metrics.map((each) => each.metric);
    if (!metrics.includes(metric))
      throw new UsageError(`${id} has no metric "${metric}". It has: ${metrics.join(", ")}.`);
    await storeLabels(client, id, flags);
    return client.request(Calibrate, { id, metric });
  });
  if (!calibration)
    throw new UsageError(`${metric} has no labels to be set against. Add --labels.`);
  const { shown: _shown, ...figures } = calibration;
  print(flags, figures, calibrationReport(calibration));
}
