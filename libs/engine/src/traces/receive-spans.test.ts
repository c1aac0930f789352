import { otlpSpans } from "@scorecast/core";
import { describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import { sweep } from "../worker/start-upkeep.ts";
import { getTraces, listTraces, receiveSpans } from "./index.ts";

const hex = (number, length) => number.toString(16).padStart(length, "0");
const spansOf = (traceIds, number) =>
  otlpSpans({
    resourceSpans: [
      {
        scopeSpans: [{ spans: traceIds.map((traceId) => ({ traceId, spanId: hex(number, 16) })) }],
      },
    ],
  });

for (const database of databases) {
  describe.skipIf(database.skip)(`traces on the ${database.name} database`, () => {
    const kit = runKit(database);
    const receive = (ids, number) => receiveSpans(kit.engine, kit.actor, spansOf(ids, number));

    test("exports that overlap in opposite orders lose no span", async () => {
      const ids = Array.from({ length: 60 }, (_, index) => hex(index + 1, 32));
      await Promise.all(
        [1, 2, 3, 4].map((number) => receive(number % 2 ? ids : ids.toReversed(), number)),
      );
      expect(
        (await getTraces(kit.engine, kit.actor, ids)).map(({ spanCount }) => spanCount),
      ).toEqual(ids.map(() => 4));
    });

    test("a large trace that comes span by span is not read again for each", async () => {
      const id = "c".repeat(32);
      const [plain] = spansOf([id], 1);
      const step = (number, seconds = number) => ({
        ...plain,
        spanId: hex(number, 16),
        startNs: `${1e9}`,
        endNs: `${(1 + seconds) * 1e9}`,
        attributes: { "output.value": `step ${number}`, padding: "x".repeat(20_000) },
      });
      let bytesRead = 0;
      const { db } = kit.engine;
      const counting = (tx) => ({
        query: async (...args) => {
          const rows = await tx.query(...args);
          bytesRead += JSON.stringify(rows).length;
          return rows;
        },
      });
      const engine = { db: { transaction: (work) => db.transaction((tx) => work(counting(tx))) } };
      for (let number = 1; number <= 20; number++)
        await receiveSpans(engine, kit.actor, [step(number)]);
      expect(bytesRead).toBeLessThan(40_000);
      const [trace] = await getTraces(kit.engine, kit.actor, [id]);
      expect(trace).toMatchObject({ spanCount: 20, durationMs: 20_000, output: "step 20" });

      // One is a repeat, and one a later copy.
      await receiveSpans(engine, kit.actor, [step(4), step(3, 30)]);
      const { nodes } = await listTraces(kit.engine, kit.actor, { filter: { search: "step 3" } });
      const bytes = trace.bytes + 1;
      expect(nodes).toMatchObject([{ spanCount: 20, durationMs: 30_000, bytes }]);
      await db.query("update traces set bytes = null");
      expect(await getTraces(kit.engine, kit.actor, [id])).toMatchObject([{ bytes }]);
      await db.query("delete from traces");
    });

    test("retention goes by when the last span arrived", async () => {
      const ids = ["a".repeat(32), "b".repeat(32)];
      const { db } = kit.engine;
      await receive(ids, 1);
      await db.query("update traces set received_at = now() - interval '8 days'");
      await sweep(kit.engine);
      expect(await getTraces(kit.engine, kit.actor, ids)).toHaveLength(2);
      await receive([ids[1]], 2);
      await sweep(kit.sibling({ retentionDays: 7 }));
      expect(await db.query("select id from traces")).toEqual([{ id: ids[1] }]);
      expect(await db.query("select distinct trace_id from trace_spans")).toEqual([
        { trace_id: ids[1] },
      ]);
    });
  });
}
