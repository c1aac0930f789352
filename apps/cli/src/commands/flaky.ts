import { found, graphql } from "@scorecast/client";
import { limits } from "@scorecast/core";
import { table } from "../report/blocks.ts";
import { shorten } from "../report/printable.ts";
import { ask } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const Flaky = graphql(`
  query Flaky($id: ID!, $first: Int!) {
    scorecard(id: $id) { plan { trials } flakyCases(first: $first) { caseId pass fail } }
  }
`);

export async function flaky(id: string, flags: JsonFlag): Promise<void> {
  const first = limits.pageRows;
  const { plan, flakyCases } = found((await ask(Flaky, { id, first })).scorecard, id);
  const rows = flakyCases.map(({ caseId, pass, fail }) => [
    shorten(caseId, 60),
    String(pass),
    String(fail),
  ]);
  const none =
    plan.trials > 1
      ? "No case both passed and failed."
      : 'Each case ran once, which cannot show a flaky one. Set "trials" in the run.';
  print(flags, flakyCases, rows.length > 0 ? [table(["Case", ">Passed", ">Failed"], rows)] : none);
  if (rows.length === first) note(`These are the first ${first}. --cases writes every trial.`);
}
