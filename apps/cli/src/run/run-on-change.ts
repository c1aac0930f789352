import { type Client, graphql, type RunInput } from "@scorecast/client";
import { Cancel } from "@scorecast/client/operations/scorecards";
import { limits, parseRef } from "@scorecast/core";
import { explainFailure } from "../explain-failure.ts";
import { defaultSlots } from "../flag-values.ts";
import { type Session, withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { note } from "../terminal/output.ts";
import { evalInput } from "./eval-input.ts";
import { conclude, type Followed, printGridLink, waitFor } from "./follow.ts";
import { prepareRuns, type RunFlags, startRuns } from "./prepare-runs.ts";
import type { Source } from "./source.ts";
import { FileWatch, filesNamedIn } from "./watch-files.ts";

const Change = graphql(`
  query ChangeSinceLastSave($baseline: ID!, $candidate: ID!) {
    scorecardComparison(baselineId: $baseline, candidateId: $candidate) {
      warnings verdicts { summary }
    }
  }
`);

/** Runs the file, and again whenever it or a file that it names is saved, until Ctrl-C. */
export async function runOnChange(path: string, flags: RunFlags): Promise<void> {
  const files = new FileWatch();
  // These start a run only between runs: a harness that wrote one would otherwise run for ever.
  const scripts = new FileWatch();
  const prepare = async () => {
    await files.add([path]);
    const prepared = await prepareRuns(path, flags);
    await files.add(prepared.tables);
    if (!prepared.source.table) await scripts.add(await filesNamedIn(path));
    return prepared;
  };
  // A file that is wrong from the start may be the wrong file, so that ends the command.
  let first: Awaited<ReturnType<typeof prepare>> | undefined = await prepare();

  async function loop(session: Session): Promise<void> {
    const { client } = session;
    const stopped = interruption();
    let last: Followed[] = [];
    let working = false;

    async function round(outdated: AbortSignal): Promise<void> {
      const prepared = first ?? (await prepare());
      first = undefined;
      const input = await evalInput(client, prepared.source, prepared.plan);
      for (const run of input.runs) run.reuseOutputs ??= mayBeModel(prepared.source, run);
      if (outdated.aborted) return;
      const { runs, slots } = await startRuns(client, prepared, input);
      if (!working) await session.addWorker(Math.max(slots, defaultSlots));
      working = true;
      await printGridLink(
        session,
        2 * runs.length <= limits.gridColumns ? [...last, ...runs] : runs,
      );
      await waitFor(client, runs, outdated);
      // One that has ended meanwhile refuses this, which is as good.
      if (outdated.aborted) for (const { id } of runs) await client.request(Cancel, { id });
      else {
        await conclude(session, runs, flags);
        await noteChanges(client, last, runs);
        last = runs;
      }
    }

    while (!stopped.aborted) {
      const outdated = new AbortController();
      const over = AbortSignal.any([stopped, outdated.signal]);
      const changed = (watch: FileWatch) => watch.changed(over).then(() => outdated.abort());
      const fileChanged = changed(files);
      await scripts.look();
      await round(outdated.signal).catch((error: unknown) => {
        process.exitCode = explainFailure(error);
      });
      if (!over.aborted) {
        for (const script of await scripts.look())
          note(`${script} changed during the run. Save it again to run with it.`);
        note(`\nWatching ${path}. Save it to run again; Ctrl-C ends.`);
      }
      await Promise.all([fileChanged, changed(scripts)]);
      if (!stopped.aborted) note("\nA file has changed. Running again.");
    }
  }
  await withSession(loop, { works: true, serving: true });
}

/** Only a model's replies can be reused. A harness that the file does not define may be one. */
function mayBeModel({ spec }: Source, { harness }: RunInput): boolean {
  const own = spec.harnesses?.find(({ id }) => id === parseRef(harness ?? "").name);
  return Boolean(harness) && (own?.kind ?? "model") === "model";
}

async function noteChanges(client: Client, last: Followed[], runs: Followed[]): Promise<void> {
  for (const { id: candidate, label } of runs) {
    const baseline = last.find((run) => run.label === label)?.id;
    if (!baseline) continue;
    const { scorecardComparison: change } = await client.request(Change, { baseline, candidate });
    if (!change) continue;
    note(`${label ? `${label}, since` : "Since"} the last run: ${change.verdicts.summary}`);
    for (const warning of change.warnings) note(`  ${warning}`);
  }
}
