import assert from "node:assert/strict";
import { mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { checkout } from "../../e2e/support/cli.ts";
import { tempFolder } from "../../e2e/support/temp-folder.ts";
import { type Figure, percentile, ratio, scorecast, timeNode, timeProcess } from "./measure.ts";
import { benchCase } from "./workload.ts";

const cases = 10_000;

const typescript = `import { readFileSync } from "node:fs";
import { evaluate } from "scorecast";

const rows = readFileSync("cases.jsonl", "utf8").trim().split("\\n").map((line) => JSON.parse(line));
const { verdicts } = await evaluate({
  cases: rows.map(({ output, ...item }) => item),
  task: (item) => rows[item.id].output,
  graders: [{ id: "answer-match", config: { mode: "contains" } }],
});
console.log(JSON.stringify({ verdicts }));`;

const python = `import json
from scorecast import evaluate

rows = [json.loads(line) for line in open("cases.jsonl")]
outputs = {row["id"]: row.pop("output") for row in rows}
card = evaluate(
    cases=rows,
    task=lambda case: outputs[case.id],
    graders=[{"id": "answer-match", "config": {"mode": "contains"}}],
)
print(json.dumps({"verdicts": card.data["verdicts"]}))`;

const ways = {
  run: (cwd: string) =>
    timeNode([scorecast, "run", "cases.jsonl", "--match", "contains", "--json"], cwd),
  TypeScript: (cwd: string) => timeNode(["evaluate.mjs"], cwd),
  Python: (cwd: string) =>
    timeProcess("python3", ["sample.py"], cwd, {
      PATH: join(cwd, "node_modules/.bin") + delimiter + process.env.PATH,
      PYTHONPATH: join(checkout, "libs/python/src"),
    }),
};

/** The whole process, on a data folder that exists and is empty. Every other case passes. */
async function secondsOf(way: keyof typeof ways): Promise<number> {
  const rows = Array.from({ length: cases }, (_, n) => {
    const item = benchCase(n, 0);
    return JSON.stringify({ ...item, expected: n % 2 ? item.output.split(" ")[1] : "absent" });
  });
  const folder = tempFolder({
    "cases.jsonl": rows.join("\n"),
    "evaluate.mjs": typescript,
    "sample.py": python,
  });
  try {
    mkdirSync(join(folder.path, "node_modules/.bin"), { recursive: true });
    symlinkSync(checkout, join(folder.path, "node_modules/scorecast"));
    symlinkSync(scorecast, join(folder.path, "node_modules/.bin/scorecast"));
    await timeNode([scorecast, "list"], folder.path);
    const { seconds, stdout } = await ways[way](folder.path);
    const { verdicts } = JSON.parse(stdout.slice(stdout.search(/^\{/m)));
    assert.deepEqual([verdicts.pass, verdicts.fail], [cases / 2, cases / 2]);
    return seconds;
  } finally {
    folder.remove();
  }
}

/** The medians of three rounds, taken in turns, so that all three meet the same machine. */
export async function fromCode(): Promise<Figure[]> {
  const seconds = { run: [] as number[], TypeScript: [] as number[], Python: [] as number[] };
  const languages = ["TypeScript", "Python"] as const;
  while (seconds.run.length < 3)
    for (const way of ["run", ...languages] as const) seconds[way].push(await secondsOf(way));
  return languages.map((language) =>
    ratio(
      `10,000 instant cases through evaluate() in ${language}, against their recorded outputs`,
      percentile(seconds[language], 0.5),
      percentile(seconds.run, 0.5),
      "s",
      2,
    ),
  );
}
