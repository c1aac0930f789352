import { availableParallelism, cpus } from "node:os";
import { fromCode } from "./from-code.ts";
import { gate } from "./gate.ts";
import { grid } from "./grid.ts";
import { judgePage } from "./judge-page.ts";
import type { Figure } from "./measure.ts";
import { monitorLoad } from "./monitor-load.ts";
import { monitorMonth } from "./monitor-month.ts";
import { importing, instant, mixed, scale, slow, start } from "./runs.ts";
import { subscribers } from "./subscribers.ts";
import { traces } from "./traces.ts";
import { largeTranscripts } from "./transcripts.ts";
import { limited, outage } from "./trouble.ts";
import { web } from "./web.ts";
import { workers } from "./workers.ts";

const benchmarks: Record<string, () => Promise<Figure[]>> = {
  instant,
  slow,
  mixed,
  scale,
  gate,
  import: importing,
  start,
  evaluate: fromCode,
  transcripts: largeTranscripts,
  traces,
  judge: judgePage,
  subscribers,
  workers,
  web,
  grid,
  outage,
  limited,
  monitor: monitorLoad,
  month: monitorMonth,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(benchmarks, name));
if (unknown) {
  console.error(
    `There is no benchmark "${unknown}". Choose from: ${Object.keys(benchmarks).join(", ")}.`,
  );
  process.exit(2);
}

console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`,
);
console.log("| work | result | target | measured |\n| --- | --- | --- | --- |");
for (const [name, benchmark] of Object.entries(benchmarks)) {
  if (asked.length > 0 && !asked.includes(name)) continue;
  for (const { work, measured, value, unit, atMost, atLeast } of await benchmark()) {
    const met = value <= (atMost ?? value) && value >= (atLeast ?? value);
    const target = atMost === undefined ? `≥ ${atLeast}` : `≤ ${atMost}`;
    const result = `${value.toFixed(unit === "×" ? 2 : 0)} ${unit}${met ? "" : " (missed)"}`;
    console.log(`| ${work} | ${result} | ${target} ${unit} | ${measured} |`);
  }
}
