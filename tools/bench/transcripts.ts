import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Api } from "../../e2e/support/api.ts";
import { watchHealth } from "../../e2e/support/health.ts";
import { createInstallation } from "../../e2e/support/installation.ts";
import { startModelServer } from "../model-server/index.ts";
import { embeddedDatabase } from "../testing/databases.ts";
import { postgresPrograms, startPrivatePostgres } from "../testing/private-postgres.ts";
import type { Figure } from "./measure.ts";
import { judgeBundle, prose } from "./workload.ts";

/** A file holds at most 1 GiB, so the transcripts come in two, which are worked on at once. */
const halves = ["a", "b"];

/** A megabyte: a hundred steps of an agent, and a number that is not written the shortest way. */
function* transcripts(count: number): Generator<string> {
  const steps = Array.from({ length: 100 }, (_, step) => prose(step, 10_000));
  for (let n = 0; n < count; n++) {
    const trace = steps.map((text) => ({ type: "message", role: "user", content: `${n} ${text}` }));
    const row = { id: `${n}`, task: `case ${n}`, expected: "1", output: `${n % 2}`, trace };
    yield `{"weight": 1.0, ${JSON.stringify(row).slice(1)}\n`;
  }
}

async function upload({ url, key }: Api, count: number): Promise<string> {
  const sending = request(`${url}/api/uploads?filename=transcripts.jsonl&as=both`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}` },
  });
  const [[response]] = await Promise.all([
    once(sending, "response"),
    pipeline(transcripts(count), sending),
  ]);
  const stored = (await json(response)) as { id: string; outputCount: number };
  assert.equal(stored.outputCount, count, JSON.stringify(stored));
  return stored.id;
}

/** Follows a run to its end, and takes every result's output and trace. */
async function follow(api: Api, id: string, count: number): Promise<void> {
  const socket = api.socket();
  const query = `subscription ($id: ID!) {
    scorecardUpdates(id: $id) { results { settled output trace } } }`;
  type Update = { scorecardUpdates: { results: { settled: boolean; trace: unknown[] }[] } };
  let whole = 0;
  for await (const { data } of socket.iterate<Update>({ query, variables: { id } })) {
    const results = data?.scorecardUpdates.results ?? [];
    whole += results.filter(({ settled, trace }) => settled && trace.length >= 100).length;
  }
  await socket.dispose();
  assert.equal(whole, count);
}

function peakMiB(pid: number): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

export async function largeTranscripts(total = 2000): Promise<Figure[]> {
  if (!postgresPrograms || process.platform !== "linux") {
    console.error("Skipped: large transcripts need Linux and Postgres's server programs (pg_ctl).");
    return [];
  }
  const models = await startModelServer({ record: false });
  const postgres = await startPrivatePostgres();
  const site = await createInstallation(embeddedDatabase, { SCORECAST_DATABASE_URL: postgres.url });
  try {
    const { api, url, pid } = await site.serve([], { NODE_OPTIONS: "--max-old-space-size=512" });
    const stopWatching = watchHealth(url);
    const times: string[] = [];
    async function timed<T>(name: string, work: () => Promise<T>): Promise<T> {
      const started = performance.now();
      const outcome = await work();
      times.push(`${name} ${((performance.now() - started) / 1000).toFixed(0)} s`);
      console.error(`${times.at(-1)}, peak ${peakMiB(pid).toFixed(0)} MiB`);
      return outcome;
    }
    async function command(...args: string[]): Promise<void> {
      const { code, stderr } = await site.run(args, {
        SCORECAST_URL: url,
        SCORECAST_API_KEY: api.key,
      });
      assert.equal(code, 0, stderr);
    }

    const count = total / halves.length;
    const forBoth = <T>(name: string, work: (half: string, at: number) => Promise<T>) =>
      timed(name, () => Promise.all(halves.map(work)));

    const uploads = await forBoth("upload", () => upload(api, count));
    const bundle = {
      datasets: halves.map((id, at) => ({ id, upload: uploads[at] })),
      ...judgeBundle(models.openaiBaseUrl),
    };
    await api.query("mutation ($bundle: JSON!) { bundleApply(bundle: $bundle) { __typename } }", {
      bundle,
    });
    const graders = [{ id: "answer-match" }];
    const judged = await forBoth("run with a subscriber", async (dataset, at) => {
      const run = { dataset, outputsUpload: uploads[at], graders, judges: ["j"], concurrency: 32 };
      const { id } = await api.client.start(run);
      await follow(api, id, count);
      return id;
    });
    const graded = await forBoth("second run", async (dataset, at) => {
      const run = { dataset, outputsUpload: uploads[at], graders, judges: [] };
      const { id, verdicts } = await api.client.run(run);
      assert.equal(verdicts.pass, Math.floor(count / 2));
      return id;
    });

    const reports = { "--junit": "xml", "--markdown": "md", "--cases": "csv", "--save": "json" };
    await forBoth("reports", (half, at) => {
      const flags = Object.entries(reports).flatMap(([flag, type]) => [flag, `${half}.${type}`]);
      return command("show", `${judged[at]}`, ...flags);
    });
    await forBoth("compare", (_, at) => command("compare", `${judged[at]}`, `${graded[at]}`));
    await timed("export", () => command("export", "workspace.gz"));
    assert(statSync(join(site.folder.path, "workspace.gz")).size > total * 10_000);

    const work = `${total.toLocaleString("en")} transcripts of 1 MB, 512 MiB heap`;
    return [
      {
        work: `${work}: peak memory`,
        measured: times.join(", "),
        value: peakMiB(pid),
        unit: "MiB",
        atMost: 1024,
      },
      {
        work: `${work}: slowest /healthz`,
        measured: "asked ten times a second",
        value: await stopWatching(),
        unit: "ms",
        atMost: 1000,
      },
    ];
  } finally {
    await site.close();
    await models.close();
    await postgres.stop();
  }
}
