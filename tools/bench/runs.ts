import assert from "node:assert/strict";
import { join } from "node:path";
import { type TempFolder, tempFolder } from "../../e2e/support/temp-folder.ts";
import { type ModelCall, startModelServer } from "../model-server/index.ts";
import {
  type Figure,
  type Measurement,
  median,
  percentile,
  ratio,
  scorecast,
  timeNode,
} from "./measure.ts";
import { benchCase, caseOf, delays, writeWorkload } from "./workload.ts";

interface Bench {
  folder: TempFolder;
  /** The command that made the empty data folder. */
  firstStart: Measurement;
  /** `scorecast run`, the whole process. */
  run(): Promise<Measurement>;
  /** The calls of the last `run` again, from the bare client. */
  baseline(): Promise<Measurement>;
}

async function withWorkload<T>(waits: number[], work: (bench: Bench) => Promise<T>): Promise<T> {
  const folder = tempFolder();
  let sample: ModelCall | undefined;
  const models = await startModelServer({
    record: false,
    reply(call) {
      sample ??= call;
      return { delayMs: caseOf(call).delayMs };
    },
  });
  await writeWorkload(folder, models.openaiBaseUrl, waits);

  const firstStart = await timeNode([scorecast, "list"], folder.path);

  async function run(): Promise<Measurement> {
    const measured = await timeNode([scorecast, "run", "eval.yaml", "--json"], folder.path);
    assert.equal(JSON.parse(measured.stdout).metrics[0].measured, waits.length);
    return measured;
  }
  async function baseline(): Promise<Measurement> {
    assert(sample && models.calls === waits.length);
    const { n, delayMs } = caseOf(sample);
    const url = `${models.openaiBaseUrl}/chat/completions`;
    folder.write({
      "call.json": {
        url,
        concurrency: 64,
        body: JSON.stringify(sample.body),
        first: benchCase(n, delayMs),
      },
    });
    return timeNode([join(import.meta.dirname, "bare-client.js")], folder.path);
  }
  try {
    return await work({ folder, firstStart, run, baseline });
  } finally {
    await models.close();
    folder.remove();
  }
}

/** The middle one of three rounds, each in a new folder: a shared machine's speed wanders. */
async function againstBaseline(work: string, waits: number[], atMost: number): Promise<Figure[]> {
  const rounds: Figure[] = [];
  while (rounds.length < 3) {
    const round = await withWorkload(waits, async ({ run, baseline }) =>
      ratio(work, (await run()).seconds, (await baseline()).seconds, "s", atMost),
    );
    rounds.push(round);
  }
  const range = rounds
    .sort((a, b) => a.value - b.value)
    .map(({ value }) => value.toFixed(2))
    .join(", ");
  return rounds
    .slice(1, 2)
    .map((middle) => ({ ...middle, measured: `${middle.measured}; rounds: ${range}` }));
}

export const instant = () => againstBaseline("10,000 cases, instant judge", delays(10_000, 0), 3);

export const slow = () => againstBaseline("5,000 cases, 200 ms judge", delays(5000, 200), 1.12);

export const mixed = () =>
  againstBaseline(
    "10,000 instant cases, then 300 of 1 s",
    [...delays(10_000, 0), ...delays(300, 1000)],
    1.6,
  );

async function tenfold(
  work: string,
  measure: (bench: Bench) => Promise<Measurement>,
): Promise<Figure[]> {
  const small = await withWorkload(delays(10_000, 0), measure);
  const large = await withWorkload(delays(100_000, 0), measure);
  return [
    ratio(`${work}: time, 100,000 cases against 10,000`, large.seconds, small.seconds, "s", 11),
    ratio(`${work}: peak memory, 100,000 against 10,000`, large.peakMiB, small.peakMiB, "MiB", 1.5),
  ];
}

export const scale = () => tenfold("run", ({ run }) => run());

export const importing = () =>
  tenfold("import", ({ folder }) => timeNode([scorecast, "apply", "eval.yaml"], folder.path));

export function start(): Promise<Figure[]> {
  return withWorkload(delays(1, 0), async ({ folder, firstStart, run }) => {
    const seconds = (args: string[]) =>
      median(9, async () => (await timeNode(args, folder.path)).seconds);
    const bare = [join(import.meta.dirname, "bare-database.js"), ".scorecast/postgres"];
    // In turns, so that both meet the same machine.
    const [runs, opens]: [number[], number[]] = [[], []];
    while (runs.length < 5) {
      runs.push((await run()).seconds);
      opens.push((await timeNode(bare, folder.path)).seconds);
    }
    const work = "one case on an existing data folder, against only opening it";
    const later = ratio(work, percentile(runs, 0.5), percentile(opens, 0.5), "s", 1.5);
    return [
      { ...later, measured: `${later.measured}; making it: ${firstStart.seconds.toFixed(2)} s` },
      ratio(
        "--help against a bare node",
        1000 * (await seconds([scorecast, "--help"])),
        1000 * (await seconds(["-e", ""])),
        "ms",
        3,
      ),
    ];
  });
}
