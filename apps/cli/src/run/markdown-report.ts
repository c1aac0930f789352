import { type Client, graphql } from "@scorecast/client";
import { Difference } from "@scorecast/client/operations/decisions";
import type { Block } from "../report/blocks.ts";
import { comparisonReport } from "../report/comparison-report.ts";
import { markdownLink, renderMarkdown } from "../report/render-markdown.ts";
import type { Session } from "../session.ts";
import type { Labelled } from "./report-files.ts";

const GateComparison = graphql(
  `query GateComparison($id: ID!) {
    scorecard(id: $id) {
      gate {
        comparison {
          baselineName regressedCases cases unpaired warnings
          verdicts { ...Difference } metrics { ...Difference }
        }
      }
    }
  }`,
  [Difference],
);

async function againstBaseline(client: Client, { label, scorecard }: Labelled): Promise<Block[]> {
  if (!scorecard.gate) return [];
  const answer = await client.request(GateComparison, { id: scorecard.id });
  const comparison = answer.scorecard?.gate?.comparison;
  if (!comparison) return [];
  const title = `${label ? `${label} against` : "Against"} the baseline "${comparison.baselineName}"`;
  return comparisonReport(title, { comparison, regressed: comparison.regressedCases });
}

/** It is made to be posted, so its links hold no token. They come first, as a long post is cut. */
export async function markdownReport(
  { client, linkBase }: Pick<Session, "client" | "linkBase">,
  entries: Labelled[],
  report: Block[],
): Promise<string> {
  const links = entries.map(({ label, scorecard }) =>
    markdownLink(`Open ${label || "the scorecard"}`, `${linkBase}/scorecard?id=${scorecard.id}`),
  );
  const compared = await Promise.all(entries.map((entry) => againstBaseline(client, entry)));
  return `${links.join(" · ")}\n\n${renderMarkdown([...report, ...compared.flat()])}`;
}
