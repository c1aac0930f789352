import { found, graphql } from "@scorecast/client";
import { countOf } from "@scorecast/core";
import { table, toned } from "../report/blocks.ts";
import {
  inOrder,
  metricCells,
  metricName,
  metricTitles,
  verdictCells,
} from "../report/metric-rows.ts";
import { shorten } from "../report/printable.ts";
import { ask } from "../session.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

const Slices = graphql(`
  query Slices($id: ID!, $by: String!) {
    scorecard(id: $id) {
      sliceFields
      slices(by: $by) {
        value cases
        verdicts { pass fail undecided passRate interval { low high } }
        metrics {
          metric kind unit parent measured skipped errored notApplicable passed
          mean passRate interval { low high } distribution { label count } mode
        }
        trials { k passAtK passAllK }
      }
    }
  }
`);

export async function slices(id: string, flags: JsonFlag & { by: string }): Promise<void> {
  const { scorecard } = await ask(Slices, { id, by: flags.by });
  const { slices, sliceFields } = found(scorecard, id);
  if (slices.length === 0) {
    const others = sliceFields.length > 0 ? ` Give --by one of: ${sliceFields.join(", ")}.` : "";
    return print(flags, slices, `No case has a ${flags.by === "tag" ? "tag" : "label"}.${others}`);
  }
  const rows = slices.flatMap((slice) => [
    [
      toned("strong", `${shorten(slice.value, 40)} (${countOf(slice.cases, "case")})`),
      toned("strong", "Pass rate"),
      ...verdictCells(slice),
    ],
    ...inOrder(slice.metrics).map((each) => [
      "",
      metricName(each),
      ...metricCells(each.metric, slice.metrics),
    ]),
  ]);
  print(flags, slices, [table([flags.by, "Metric", ...metricTitles], rows)]);
}
