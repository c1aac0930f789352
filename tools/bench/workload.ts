import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { TempFolder } from "../../e2e/support/temp-folder.ts";
import type { ModelCall } from "../model-server/index.ts";

const words =
  "the a model answer question order refund parcel invoice account reason because should never always customer".split(
    " ",
  );

/** Text that differs from case to case, so that neither a cache nor compression flatters a run. */
export function prose(seed: number, length: number): string {
  let text = "";
  for (let state = seed + 1; text.length < length; ) {
    state = (state * 48_271) % 2_147_483_647;
    text += `${words[state % words.length]}${state % 97} `;
  }
  return text.slice(0, length);
}

/** A 200-character task and a 600-character output. The task says how long its judge takes. */
export function benchCase(n: number, delayMs: number) {
  return {
    id: `${n}`,
    task: `case ${n} wait ${delayMs} ${prose(n, 200)}`.slice(0, 200),
    output: prose(n + 1e7, 600),
  };
}

export function caseOf({ prompt }: ModelCall): { n: number; delayMs: number } {
  const [, n, delayMs] = /case (\d+) wait (\d+)/.exec(prompt) ?? [];
  return { n: Number(n), delayMs: Number(delayMs) };
}

export function judgeBundle(baseUrl: string) {
  return {
    models: [{ id: "m", provider: "openai", model: "bench", baseUrl }],
    judges: [{ id: "j", kind: "model", model: "m", rubric: "The answer is correct and complete." }],
  };
}

/** Writes `cases.jsonl` and the `eval.yaml` that judges it. `delays` has one entry for each case. */
export async function writeWorkload(
  folder: TempFolder,
  baseUrl: string,
  delays: readonly number[],
  concurrency = 64,
): Promise<void> {
  function* lines() {
    for (const [n, delayMs] of delays.entries()) yield `${JSON.stringify(benchCase(n, delayMs))}\n`;
  }
  await pipeline(lines, createWriteStream(join(folder.path, "cases.jsonl")));
  folder.write({
    "eval.yaml": {
      datasets: [{ id: "bench", file: "cases.jsonl" }],
      ...judgeBundle(baseUrl),
      run: { outputs: { fields: { output: "output" } }, concurrency },
    },
  });
}

export function delays(cases: number, delayMs: number): number[] {
  return Array.from({ length: cases }, () => delayMs);
}
