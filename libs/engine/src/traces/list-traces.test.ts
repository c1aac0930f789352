import { otlpSpans } from "@scorecast/core";
import { beforeAll, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import { allCases } from "../registry/dataset-cases.ts";
import { getTraces, importTraces, listTraces, receiveSpans, unindexedTraces } from "./index.ts";

const anyValue = (value) =>
  Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : {
        [{ string: "stringValue", number: "intValue", boolean: "boolValue" }[typeof value]]: value,
      };
const keyValues = (values) =>
  Object.entries(values).map(([key, value]) => ({ key, value: anyValue(value) }));
const idOf = (number) => String(number).repeat(32);
const minute = (number) => new Date(Date.UTC(2026, 0, 1, 0, number));

/** Trace `number` starts at that minute. Its first span is the root. */
function trace(number, resource, ...steps) {
  const spans = steps.map(({ name = "step", error, ...attributes }, at) => ({
    traceId: idOf(number),
    spanId: String(at + 1).repeat(16),
    parentSpanId: at === 0 ? "" : "1".repeat(16),
    name,
    startTimeUnixNano: `${+minute(number) + at}000000`,
    endTimeUnixNano: `${+minute(number) + 100 - at}000000`,
    attributes: keyValues(attributes),
    status: error === undefined ? {} : { code: 2, message: error },
  }));
  return otlpSpans({
    resourceSpans: [{ resource: { attributes: keyValues(resource) }, scopeSpans: [{ spans }] }],
  });
}

const shop = (version) => ({ "service.name": "shop", "service.version": version });
const tool = (name, more) => ({
  "gen_ai.operation.name": "execute_tool",
  "tool.name": name,
  ...more,
});
const spans = [
  trace(1, shop("1.0"), {
    "input.value": `${"long ".repeat(1000)}ÄRGER with the ΟΔΟΣ`,
    "output.value": "Sorry.",
    "user.id": "ann",
    "session.id": "s1",
    retries: 3,
    tags: ["vip", "eu"],
  }),
  trace(
    2,
    shop("2.0"),
    { "input.value": "Refund me", "enduser.id": 7, "gen_ai.conversation.id": "s1", error: "" },
    tool("issue_refund", {
      "input.value": '{"note": "say \\"when\\""}',
      error: "Ledger is locked",
    }),
  ),
  trace(
    3,
    { "service.name": "docs" },
    { "input.value": "Hours?", "output.value": "Nine.", cached: true },
    {
      "openinference.span.kind": "RETRIEVER",
      "retrieval.documents.0.document.content": `${"filler ".repeat(100)}Closed on Sundays`,
    },
  ),
].flat();

describe.each(databases)("on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    const found = async (filter, more = {}) =>
      (await listTraces(kit.engine, kit.actor, { filter, ...more })).nodes.map(({ id }) => +id[0]);
    const scored = (number, monitor, verdict, score) =>
      kit.engine.db.query(
        `insert into trace_scores (workspace_id, trace_id, monitor, seq, verdict, scores)
         values ('default', $1, $2, 1, $3, $4)`,
        [idOf(number), monitor, verdict, JSON.stringify([{ metric: "judge:j", ...score }])],
      );

    beforeAll(async () => {
      // One at a time, and the children before their roots.
      for (const span of spans.toReversed()) await receiveSpans(kit.engine, kit.actor, [span]);
      const theirs = { ...kit.actor, workspaceId: "_shared" };
      await receiveSpans(kit.engine, theirs, trace(4, shop("1.0"), { "user.id": "ann" }));
      await scored(1, "a", "FAIL", { status: "MEASURED", value: 0.2, pass: false });
      await scored(1, "b", "PASS", { status: "MEASURED", value: 0.9, pass: true });
      await scored(2, "a", "UNDECIDED", { status: "SKIPPED", code: "NO_OUTPUT", reason: "None." });
    });

    test.each([
      [{}, [3, 2, 1]],
      [{ search: " ärger with the οδοσ " }, [1]],
      [{ search: "ISSUE_REFUND" }, [2]],
      [{ search: "ledger is" }, [2]],
      [{ search: 'say "when"' }, [2]],
      [{ search: "on sundays" }, [3]],
      [{ search: idOf(3) }, [3]],
      [{ search: "input.value" }, []],
      [{ search: "%" }, []],
      [{ from: minute(2), to: minute(3) }, [2]],
      [{ service: "shop", error: false }, [1]],
      [{ error: true }, [2]],
      [{ userId: "ann " }, [1]],
      [{ userId: "7" }, [2]],
      [{ userId: "\0'" }, []],
      [{ sessionId: "s1" }, [2, 1]],
      [{ attributes: [{ key: "service.version", value: "2.0" }] }, [2]],
      [{ attributes: [{ key: "service.version" }] }, [2, 1]],
      [{ attributes: [{ key: "tool.name", value: "issue_refund" }] }, [2]],
      [{ attributes: [{ key: "cached", value: "true" }] }, [3]],
      [
        {
          attributes: [
            { key: "tags", value: "eu" },
            { key: "retries", value: "3" },
          ],
        },
        [1],
      ],
      [
        {
          attributes: [
            { key: "tags", value: "eu" },
            { key: "retries", value: "4" },
          ],
        },
        [],
      ],
      [{ scored: true }, [2, 1]],
      [{ scored: false, monitor: "b" }, [3, 2]],
      [{ verdict: "FAIL" }, [1]],
      [{ verdict: "FAIL", monitor: "b" }, []],
      [{ pass: false }, [1]],
      // A score that was not measured is no 0.
      [{ metric: "judge:j", below: 0.5 }, [1]],
      [{ metric: "judge:j", atLeast: 0.9, monitor: "b" }, [1]],
      [{ metric: "judge:j", atLeast: 0.3, below: 0.9 }, []],
    ])("the filter %j finds %j", async (filter, expected) => {
      expect(await found(filter)).toEqual(expected);
    });

    test("a filter that could never match is refused", async () => {
      await expect(found({ below: 1 })).rejects.toThrow("Name the metric");
      const attributes = [{ key: "k", value: "v".repeat(257) }];
      await expect(found({ attributes })).rejects.toThrow("Search for the text");
    });

    test("a session pages from its first trace, and a failed trace says why", async () => {
      const query = { filter: { sessionId: "s1" }, oldestFirst: true, first: 1 };
      const { pageInfo, nodes } = await listTraces(kit.engine, kit.actor, query);
      const next = await listTraces(kit.engine, kit.actor, { ...query, after: pageInfo.endCursor });
      expect([...nodes, ...next.nodes].map(({ error }) => error)).toEqual([
        null,
        "Ledger is locked",
      ]);
    });

    test("a search that runs out of time goes on from its cursor, and misses nothing", async () => {
      await kit.engine.db.query("update traces set bytes = bytes + 32 * 1024 * 1024");
      const pages = [];
      for (let after = null; after !== undefined; ) {
        const query = { filter: { search: "shop" }, after };
        const { nodes, pageInfo } = await listTraces(kit.engine, kit.actor, query, 0);
        pages.push(nodes.map(({ id }) => +id[0]));
        after = pageInfo.hasNextPage ? pageInfo.endCursor : undefined;
      }
      expect(pages).toEqual([[], [2], [1], []]);
      expect(await found({ search: "shop" })).toEqual([2, 1]);
      await kit.engine.db.query("update traces set bytes = bytes - 32 * 1024 * 1024");
    });

    test("traces of an earlier release are counted until they can be found", async () => {
      const before = await getTraces(kit.engine, kit.actor, [idOf(2)]);
      await kit.engine.db.query(
        "update traces set stale = default, words = null, error = null, attributes = '{}'",
      );
      expect(await unindexedTraces(kit.engine, kit.actor)).toBe(3);
      await expect
        .poll(async () => [
          await found({ error: true }),
          await unindexedTraces(kit.engine, kit.actor),
        ])
        .toEqual([[2], 0]);
      expect(await getTraces(kit.engine, kit.actor, [idOf(2), idOf(1)])).toContainEqual(before[0]);
    });

    test("the traces of a filter go into a dataset, and only new ones count as added", async () => {
      const add = (picked) => importTraces(kit.engine, kit.actor, { dataset: "bad", ...picked });
      expect(await add({ filter: { verdict: "FAIL" } })).toMatchObject({
        added: 1,
        alreadyThere: 0,
      });
      const second = await add({ filter: { sessionId: "s1" } });
      expect(second).toMatchObject({ added: 1, alreadyThere: 1, dataset: { version: "1.1.0" } });
      expect(second.warnings).toEqual([
        expect.stringMatching(/an error and no answer.*skipped\.$/),
      ]);
      const cases = [];
      for await (const { id } of allCases(kit.engine, second.dataset)) cases.push(id);
      expect(cases).toEqual([idOf(2), idOf(1)]);

      const again = await add({ traceIds: [idOf(1), idOf(2)] });
      expect(again).toMatchObject({ added: 0, alreadyThere: 2, dataset: { version: "1.1.0" } });
      await expect(add({ filter: { userId: "nobody" } })).rejects.toThrow("No trace matches");
      await expect(add({})).rejects.toThrow("Give either");
    });
  });
});
