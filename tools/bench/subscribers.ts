import assert from "node:assert/strict";
import { once } from "node:events";
import { openEmbedded } from "@scorecast/store";
import pg from "pg";
import WebSocket from "ws";
import type { Api } from "../../e2e/support/api.ts";
import { createInstallation } from "../../e2e/support/installation.ts";
import { startModelServer } from "../model-server/index.ts";
import { type Figure, percentile } from "./measure.ts";
import { startWorkload } from "./served.ts";
import { delays } from "./workload.ts";

const audience = 1000;
const cases = 1500;
const perSecond = 100;

const query = `subscription ($id: ID!) { scorecardUpdates(id: $id) {
  cursor final results { caseId verdict scores { metric value pass } } scorecard { progress { settled } verdicts { passRate } }
} }`;

/** Runs SQL on the benchmark's own throwaway database. */
async function ask({ env }: { env: { SCORECAST_DATA_DIR: string } }, sql: string) {
  const embedded = await openEmbedded(env.SCORECAST_DATA_DIR);
  const client = new pg.Client(embedded.connection);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
    await embedded.close();
  }
}

/** Speaks graphql-ws by hand and does not parse, as a thousand clients share this machine with the server. */
async function subscribe(api: Api, id: string, onCase: (n: number) => void) {
  const socket = new WebSocket(`${api.url.replace("http", "ws")}/graphql`, "graphql-transport-ws");
  await once(socket, "open");
  socket.send(
    JSON.stringify({ type: "connection_init", payload: { authorization: `Bearer ${api.key}` } }),
  );
  await once(socket, "message");
  socket.send(
    JSON.stringify({ id: "1", type: "subscribe", payload: { query, variables: { id } } }),
  );
  await once(socket, "message");
  socket.on("message", (data) => {
    const message = data.toString();
    for (const [, n] of message.matchAll(/"caseId":"(\d+)"/g)) onCase(Number(n));
    if (message.includes('"final":true')) socket.close();
  });
  return { closed: once(socket, "close") };
}

/** Timed from the moment that a result is written, which is just before its commit. */
export async function subscribers(): Promise<Figure[]> {
  const site = await createInstallation();
  const waiting: (() => void)[] = [];
  const models = await startModelServer({
    record: false,
    reply: () => new Promise((resolve) => waiting.push(() => resolve(undefined))),
  });
  let pace: NodeJS.Timeout | undefined;
  try {
    const { api } = await site.serve();
    await ask(
      site,
      "alter table case_results add written_at timestamptz default clock_timestamp()",
    );
    const id = await startWorkload(api, site.folder, models.openaiBaseUrl, delays(cases, 0), {
      concurrency: 32,
    });
    const arrivals = Array.from({ length: cases }, (): number[] => []);
    const clients = [];
    for (let joined = 0; joined < audience; joined++) {
      clients.push(await subscribe(api, id, (n) => arrivals[n]?.push(Date.now())));
    }

    const started = performance.now();
    let released = 0;
    pace = setInterval(() => {
      const due = ((performance.now() - started) / 1000) * perSecond;
      for (; released < due && waiting.length > 0; released++) waiting.shift()?.();
    }, 10);
    await Promise.all(clients.map(({ closed }) => closed));
    const rate = cases / ((performance.now() - started) / 1000);

    const written = await ask(site, "select ordinal, written_at from case_results");
    const lateness = written.flatMap(({ ordinal, written_at }) =>
      (arrivals[ordinal] ?? []).map((arrival) => arrival - written_at.getTime()),
    );
    assert.equal(lateness.length, audience * cases);
    const measured = `${rate.toFixed(0)} cases a second; median ${percentile(lateness, 0.5).toFixed(0)} ms`;
    return [
      {
        work: "1,000 subscribers: 99th percentile of delay",
        measured,
        value: percentile(lateness, 0.99),
        unit: "ms",
        atMost: 250,
      },
    ];
  } finally {
    clearInterval(pace);
    await site.close();
    await models.close();
  }
}
