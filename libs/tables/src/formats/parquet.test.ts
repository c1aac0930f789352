import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { collect, read } from "../../fixtures/read.ts";
import { openRows } from "./open-rows.ts";

const bytesOf = (codec) =>
  readFileSync(join(import.meta.dirname, `../../fixtures/${codec}.parquet`));

it.each(["snappy", "zstd", "gzip"])("reads what pyarrow wrote with %s", async (codec) => {
  const { cases, rows, warnings } = await read("t.parquet", bytesOf(codec));
  const empty = { share: null, day: null, more: null, photo: null };
  const more = { at: "2024-01-31T12:30:00.000Z", counts: [1, 2] };
  expect(cases).toEqual([
    {
      id: "9007199254740993",
      task: "Café?",
      expected: "3.50",
      context: ["a", "b"],
      metadata: { share: 0.1, day: "2024-01-31", more, photo: null },
    },
    { id: "2", task: "Two?", expected: "-0.05", context: ["c"], metadata: empty },
    { id: "3", task: "Three?", metadata: empty },
  ]);
  expect(rows[2].place).toBe("t.parquet, row 3");
  expect(warnings).toEqual([expect.stringMatching(/column "photo": Its binary values/)]);
});

it.each([
  ["cut short", bytesOf("snappy").subarray(0, 500)],
  ["damaged", bytesOf("snappy").fill(0xff, 4, 200)],
  ["empty", ""],
  ["text", "task\nq\n"],
])("refuses a file that is %s", async (_, bytes) => {
  await expect(read("t.parquet", bytes)).rejects.toThrow(
    /^t.parquet: It cannot be read as Parquet/,
  );
});

describe.skipIf(lacksReferenceData())("public data", () => {
  async function valuesOf(name) {
    const stream = createReadStream(referenceData("parquet", name));
    const { batches } = await openRows({ name, stream }, {}, () => true);
    return (await collect(batches)).flat().map(({ values }) => values);
  }

  it.each([
    ["math500", 500],
    ["ifbench-multi-turn-15", 15],
  ])("%s has the rows of its JSON Lines copy", async (name, count) => {
    const rows = await valuesOf(`${name}.parquet`);
    expect(rows).toHaveLength(count);
    expect(rows).toEqual(await valuesOf(`${name}.jsonl.gz`));
  });
});
