import { tempFolder } from "../../e2e/support/temp-folder.ts";
import { type Script, startModelServer } from "../model-server/index.ts";
import { type Figure, scorecast, timeNode } from "./measure.ts";
import { delays, judgeBundle, writeWorkload } from "./workload.ts";

/** `scorecast run` against a provider in trouble. Gives how many of its scores were measured. */
async function runAgainst(reply: Script, cases: number, twice = false) {
  const folder = tempFolder();
  const models = await startModelServer({ record: false, reply });
  try {
    await writeWorkload(folder, models.openaiBaseUrl, delays(cases, 0));
    if (twice) {
      // One command starts a run for each harness.
      const harnesses = ["a", "b"].map((id) => ({ id, kind: "model", model: "m" }));
      folder.write({
        "eval.yaml": {
          datasets: [{ id: "bench", file: "cases.jsonl" }],
          models: judgeBundle(models.openaiBaseUrl).models,
          harnesses,
          run: { harness: ["a", "b"], graders: [{ id: "latency" }], concurrency: 64 },
        },
      });
    }
    const args = [scorecast, "run", "eval.yaml", "--json"];
    const { stdout, seconds } = await timeNode(args, folder.path);
    const scorecards: { metrics: { measured: number }[] }[] = [JSON.parse(stdout)].flat();
    const measured = scorecards.reduce((sum, { metrics }) => sum + (metrics[0]?.measured ?? 0), 0);
    return { measured, took: `${seconds.toFixed(0)} s in all` };
  } finally {
    await models.close();
    folder.remove();
  }
}

export async function outage(): Promise<Figure[]> {
  let [endsAt, calls] = [Number.POSITIVE_INFINITY, 0];
  const { measured, took } = await runAgainst(({ number }) => {
    if (number === 200) endsAt = performance.now() + 120_000;
    if (number < 200 || performance.now() > endsAt) return { delayMs: 200 };
    calls += 1;
    return { status: 503 };
  }, 3000);
  const work = "3,000 cases, with an outage of two minutes";
  return [
    { work: `${work}: lost`, measured: took, value: 3000 - measured, unit: "scores", atMost: 0 },
    { work: `${work}: calls in it`, measured: took, value: calls, unit: "calls", atMost: 300 },
  ];
}

export async function limited(): Promise<Figure[]> {
  let [second, taken, refused] = [0, 0, 0];
  const limit: Script = () => {
    const now = Math.floor(performance.now() / 1000);
    if (now > second) [second, taken] = [now, 0];
    if (++taken <= 5) return { delayMs: 200 };
    refused += 1;
    return { status: 429, headers: { "retry-after": "1" } };
  };
  const { measured, took } = await runAgainst(limit, 300, true);
  const work = "two runs of 300 cases, against a limit of 5 a second";
  return [
    { work: `${work}: lost`, measured: took, value: 600 - measured, unit: "scores", atMost: 0 },
    { work: `${work}: refused`, measured: took, value: refused, unit: "calls", atMost: 299 },
  ];
}
