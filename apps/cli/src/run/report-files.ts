import { extname, resolve } from "node:path";
import { type Client, found, graphql, type ScorecardSummary } from "@scorecast/client";
import { Difference } from "@scorecast/client/operations/decisions";
import { UsageError } from "../exit-codes.ts";
import { checkWritable, writeTo } from "../files.ts";
import { pages } from "../pages.ts";
import type { Block } from "../report/blocks.ts";
import { comparisonReport } from "../report/comparison-report.ts";
import { junitReport, Results } from "../report/junit.ts";
import { markdownLink, renderMarkdown } from "../report/render-markdown.ts";
import type { Session } from "../session.ts";
import { type JsonFlag, note } from "../terminal/output.ts";
import { savedRoute } from "./saved-scorecard.ts";

export interface ReportFlags extends JsonFlag {
  cases?: string;
  junit?: string;
  markdown?: string;
  save?: string;
}

export interface Labelled {
  /** Empty unless it is one of a list. */
  label: string;
  scorecard: ScorecardSummary;
}

/** The runs of a list get a file each: `cases.csv` becomes `cases.agent-v2.csv`. */
export function labelledPath(path: string, label: string): string {
  if (!label) return path;
  const extension = extname(path);
  const stem = path.slice(0, path.length - extension.length);
  return `${stem}.${label.replace(/[^\w.+@-]/g, "-")}${extension}`;
}

export async function checkReportFiles(flags: ReportFlags, inputs: string[] = []): Promise<void> {
  const paths = [flags.cases, flags.junit, flags.markdown, flags.save].flatMap(
    (path) => path ?? [],
  );
  if (new Set(paths.map((path) => resolve(path))).size < paths.length)
    throw new UsageError("Two reports would be written to one file. Give each its own.");
  for (const path of paths) await checkWritable(path, inputs);
}

export async function writeReportFiles(
  session: Session,
  entries: Labelled[],
  report: Block[],
  { cases, junit, markdown, save }: ReportFlags,
): Promise<void> {
  const { client } = session;
  const download = async (route: string, path: string) =>
    writeTo(path, (await client.fetch(route)).body ?? "");
  const results = (id: string) =>
    pages(
      async (after) => found((await client.request(Results, { id, after })).scorecard, id).results,
    );

  if (markdown) await writeTo(markdown, await markdownReport(session, entries, report));
  if (junit) {
    const runs = entries.map(({ scorecard }) => ({ scorecard, results: results(scorecard.id) }));
    await writeTo(junit, await junitReport(runs));
  }
  for (const { label, scorecard } of entries) {
    if (cases) {
      const format = extname(cases).toLowerCase() === ".csv" ? "csv" : "jsonl";
      const route = `/api/scorecards/${encodeURIComponent(scorecard.id)}/cases?format=${format}`;
      await download(route, labelledPath(cases, label));
    }
    if (!save) continue;
    const path = labelledPath(save, label);
    // It would replace a baseline by a file that every later gate refuses.
    if (scorecard.stoppedEarly)
      note(
        `${path} was not written, as a run that stopped early is no baseline. To run the rest and save that: scorecast retry ${scorecard.id} --save ${path}`,
      );
    else await download(savedRoute(scorecard.id), path);
  }
}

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
async function markdownReport(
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
