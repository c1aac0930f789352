import assert from "node:assert/strict";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { tempFolder } from "../../e2e/support/temp-folder.ts";
import { type Figure, type Measurement, ratio, scorecast, timeNode } from "./measure.ts";

/** The second of two runs of `count` small cases, which is gated against the first. */
export async function gatedRun(count: number): Promise<Measurement> {
  const folder = tempFolder();
  function* lines() {
    for (let n = 0; n < count; n++) {
      const row = { task: `${n} + 1`, expected: `${n + 1}`, output: `${n % 10 ? n + 1 : n}` };
      yield `${JSON.stringify(row)}\n`;
    }
  }
  const run = (...flags: string[]) =>
    timeNode([scorecast, "run", "cases.jsonl", "--name", "main", "--json", ...flags], folder.path);
  try {
    await pipeline(lines, createWriteStream(join(folder.path, "cases.jsonl")));
    await run();
    const measured = await run("--baseline", "main");
    const { checks } = JSON.parse(measured.stdout).gate;
    assert.match(checks[1].message, /verdicts: 0 regressed, 0 improved/);
    return measured;
  } finally {
    folder.remove();
  }
}

export async function gate(): Promise<Figure[]> {
  const [small, large] = [await gatedRun(100_000), await gatedRun(1_000_000)];
  const work = (figure: string) => `baseline gate: ${figure}, 1,000,000 cases against 100,000`;
  return [
    ratio(work("time"), large.seconds, small.seconds, "s", 11),
    ratio(work("peak memory"), large.peakMiB, small.peakMiB, "MiB", 1.5),
  ];
}
