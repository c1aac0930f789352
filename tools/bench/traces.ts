import { createInstallation } from "../../e2e/support/installation.ts";
import { agentSpans, exportOf, newTraceId } from "../../e2e/traces/spans.ts";
import { databases } from "../testing/databases.ts";
import { type Figure, median } from "./measure.ts";

const total = Number(process.env.BENCH_TRACES ?? 50_000);
/** About what an SDK's batch of 512 spans holds. */
const perExport = 170;
const senders = 2;

function anExport(first: number, late: object[]): string {
  // A root span ends last, so the next export brings those of a quarter of the traces.
  const spans = late.splice(0);
  for (let n = first; n < first + perExport; n++) {
    const attributes = { "user.id": `u${n % 5000}`, "session.id": `s${n >> 2}`, "order.id": n };
    const task = `Where is order ${n}? ${"It was due on Monday. ".repeat(10)}`;
    const answer = `Order ${n} is on its way. ${"It left the depot today. ".repeat(20)}`;
    const own = agentSpans(newTraceId(), task, answer, { second: n, attributes });
    if (n % 4 === 0) late.push(...own.splice(0, 1));
    spans.push(...own);
  }
  return JSON.stringify(exportOf(spans, { "service.version": "1.4.0" }));
}

/** How fast one server takes traces in, and how long it then takes to find an old one. */
export async function traces(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const database of databases.filter(({ skip }) => !skip)) {
    const installation = await createInstallation(database);
    try {
      const { api } = await installation.serve();
      const started = performance.now();
      const late: object[] = [];
      let sent = 0;
      const send = async () => {
        while (sent < total) {
          const body = anExport(sent, late);
          sent += perExport;
          const headers = { "content-type": "application/json" };
          const answer = await api.fetch("/v1/traces", { method: "POST", headers, body });
          if ((await answer.text()) !== "{}") throw new Error(`An export got ${answer.status}.`);
        }
      };
      await Promise.all(Array.from({ length: senders }, send));
      const seconds = (performance.now() - started) / 1000;
      figures.push({
        work: `traces taken in, ${database.name} database`,
        measured: `${sent} traces of three spans in ${seconds.toFixed(1)} s`,
        value: sent / seconds,
        unit: "a second",
        atLeast: 500,
      });

      const filters = {
        session: { sessionId: "s1" },
        attribute: { attributes: [{ key: "order.id", value: "7" }] },
        text: { search: "order 7?" },
      };
      for (const [by, filter] of Object.entries(filters)) {
        const value = await median(3, async () => {
          const asked = performance.now();
          const query = "query ($filter: TraceFilter) { traces(filter: $filter) { nodes { id } } }";
          const { traces } = await api.query(query, { filter });
          if (traces.nodes.length === 0) throw new Error(`No trace was found by ${by}.`);
          return performance.now() - asked;
        });
        const work = `an old trace found by ${by}, ${database.name} database`;
        const atMost = by === "text" ? 5000 : 200;
        figures.push({ work, measured: `among ${sent}`, value, unit: "ms", atMost });
      }
    } finally {
      await installation.close();
    }
  }
  return figures;
}
