import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { isReadWhole } from "./whole-files.ts";

const spans = '{"resourceSpans": []}\n';
const row = '{"task": "t"}\n';

test.each([
  ["t.xlsx", true, "PK"],
  ["t.yaml", false, "- task: t\n"],
  ["t.YML", true, "- task: t\n".repeat(10_000)],
  ["t.yaml.gz", true, gzipSync("- task: t\n")],
  ["t.jsonl", false, spans],
  ["t.jsonl", true, spans.repeat(10_000)],
  ["t.jsonl.gz", true, gzipSync(spans.repeat(100_000))],
  ["t.jsonl", false, row.repeat(10_000)],
  ["t.jsonl.gz", false, gzipSync(row.repeat(10_000))],
  ["t.csv", false, ""],
])("%s is read whole: %s, and looking takes none of it", async (name, expected, content) => {
  const bytes = Buffer.from(content);
  const stream = Readable.from([bytes.subarray(0, 1), bytes.subarray(1)]);
  const { whole, source } = await isReadWhole({ name, stream });
  expect(whole).toBe(expected);
  expect((await buffer(source.stream)).equals(bytes)).toBe(true);
});
