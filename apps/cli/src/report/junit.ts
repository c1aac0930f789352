import { graphql, type ResultOf, type ScorecardSummary } from "@scorecast/client";
import { printable } from "./printable.ts";

export const Results = graphql(`
  query Results($id: ID!, $after: String) {
    scorecard(id: $id) {
      results(first: 500, after: $after) {
        nodes { caseId trial verdict outputPreview durationMs scores { metric status pass code reason } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }
`);
type JunitResult = NonNullable<ResultOf<typeof Results>["scorecard"]>["results"]["nodes"][number];

interface TestCase {
  name: string;
  seconds?: number;
  outcome?: "failure" | "error" | "skipped" | undefined;
  message?: string;
  text?: string;
}

const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

/** `printable` spells out the characters that XML cannot hold at all. */
const xml = (text: string) => printable(text).replace(/[&<>"]/g, (found) => entities[found] ?? "");

function caseTest(result: JunitResult, trials: number): TestCase {
  const { caseId, trial, verdict, scores, outputPreview, durationMs } = result;
  const name = trials > 1 ? `${caseId} (trial ${trial})` : caseId;
  const seconds = (durationMs ?? 0) / 1000;
  if (verdict === "PASS") return { name, seconds };

  const errored = scores.some(({ status }) => status === "ERROR");
  const outcome = verdict === "FAIL" ? "failure" : errored ? "error" : "skipped";
  const reasons = scores
    .filter(({ status, pass }) => status !== "MEASURED" || pass === false)
    .map(
      ({ metric, code, reason }) => `${metric} ${code ?? "failed"}${reason ? `: ${reason}` : ""}`,
    );
  const message = reasons[0] ?? (verdict ? "No score decides this case." : "It has not settled.");
  const text = [...reasons, ...(outputPreview === null ? [] : [`Output: ${outputPreview}`])];
  return { name, seconds, outcome, message, text: text.join("\n") };
}

/** What makes the command fail also shows in the report, or CI would list no failure. */
function gateTests({ status, statusReason, measuredNothing, gate }: ScorecardSummary): TestCase[] {
  const unfinished = `The scorecard is ${status.toLowerCase()}. ${statusReason ?? ""}`.trim();
  return [
    ...(status === "COMPLETED" ? [] : [["finished", unfinished] as const]),
    ...measuredNothing.map((name) => [name, `${name} measured nothing.`] as const),
  ]
    .map(([name, message]): TestCase => ({ name, outcome: "error", message }))
    .concat(
      (gate?.checks ?? []).map(({ name, passed, message }) => ({
        name,
        outcome: passed ? undefined : "failure",
        message,
      })),
    );
}

const count = (tests: TestCase[], wanted: TestCase["outcome"]) =>
  tests.filter(({ outcome }) => outcome === wanted).length;

/** Without the skipped ones, which Jenkins's junit-10.xsd allows only on a single suite. */
function totals(tests: TestCase[]): string {
  return `tests="${tests.length}" failures="${count(tests, "failure")}" errors="${count(tests, "error")}"`;
}

interface Suite {
  name: string;
  tests: TestCase[];
  warnings?: string[];
}

function suite({ name: suiteName, tests, warnings = [] }: Suite): string {
  const body = tests.map(({ name, seconds = 0, outcome, message = "", text = message }) => {
    const open = `    <testcase classname="${xml(suiteName)}" name="${xml(name)}" time="${seconds.toFixed(3)}"`;
    return outcome
      ? `${open}><${outcome} message="${xml(message)}">${xml(text)}</${outcome}></testcase>\n`
      : `${open}/>\n`;
  });
  if (warnings.length > 0) {
    const text = warnings.map((warning) => `Warning: ${xml(warning)}\n`).join("");
    body.push(`    <system-err>${text}</system-err>\n`);
  }
  return `  <testsuite name="${xml(suiteName)}" ${totals(tests)} skipped="${count(tests, "skipped")}">\n${body.join("")}  </testsuite>\n`;
}

export interface JunitRun {
  scorecard: ScorecardSummary;
  results: AsyncIterable<JunitResult> | Iterable<JunitResult>;
}

/** A suite of each scorecard's cases, with its warnings, and one of its gate's checks. */
export async function junitReport(runs: JunitRun[]): Promise<string> {
  const suites: Suite[] = [];
  for (const { scorecard, results } of runs) {
    const tests: TestCase[] = [];
    for await (const result of results) tests.push(caseTest(result, scorecard.plan.trials));
    suites.push({ name: scorecard.name, tests, warnings: scorecard.warnings });
    const checks = gateTests(scorecard);
    if (checks.length > 0) suites.push({ name: `${scorecard.name}: gate`, tests: checks });
  }
  return [
    '<?xml version="1.0" encoding="UTF-8"?>\n',
    `<testsuites name="scorecast" ${totals(suites.flatMap(({ tests }) => tests))}>\n`,
    ...suites.map(suite),
    "</testsuites>\n",
  ].join("");
}
