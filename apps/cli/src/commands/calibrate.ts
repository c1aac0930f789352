import { type Client, graphql, type ResultOf } from "@scorecast/client";
import { formatValue } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, webStream } from "../files.ts";
import { type Block, lines, list, table, toned } from "../report/blocks.ts";
import { plural } from "../report/words.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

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
  print(flags, calibration, calibrationReport(calibration));
}
