import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";
import { InvalidSpec } from "@scorecast/core";
import { describe, expect, it } from "vitest";
import { sheetRow as row, textCell as text, workbook } from "../../../../tools/testing/workbook.ts";
import { read, sourceOf } from "../../fixtures/read.ts";
import { readTable } from "../index.ts";
import { readBytes } from "./bytes.ts";

const wanted = [
  { id: "1", task: "Café, €?", expected: "3.50" },
  { id: "2", task: "b", expected: "0042" },
];
const csv = 'task,answer\n"Café, €?",3.50\nb,0042\n';
const objects = ['{"task": "Café, €?", "answer": 3.50}', '{"task": "b", "answer": "0042"}'];
const utf16 = Buffer.from(`\ufeff${csv}`, "utf16le");
const cp1252 = Buffer.from(csv.replace("€", "\x80"), "latin1");

function* endless(start, piece) {
  yield Buffer.from(start);
  for (const chunk = Buffer.from(piece.repeat(65_536 / piece.length)); ; ) yield chunk;
}

describe("text formats", () => {
  it.each([
    ["plain.csv", csv],
    ["UPPER.CSV.GZ", gzipSync(csv)],
    ["utf16le.csv", utf16],
    ["utf16be.csv", Buffer.from(utf16).swap16()],
    ["cr.csv", csv.replaceAll("\n", "\r")],
    ["mixed-ends.csv", 'task,answer\r\n"Café, €?","3.50"\r\nb,0042\n'],
    ["sep-line.csv", "sep=;\ntask;answer\nCafé, €?;3.50\nb;0042"],
    ["titles.csv", `Quiz\nExported on,Monday\n\n${csv}`],
    ["title-with-a-usual-name.csv", `Prompt,v2\n${csv}`],
    ["padded.csv", ',task,answer,\n,"Café, €?",3.50,\n,,,\n,b,0042,\n'],
    ["joined.csv", 'task,answer\n"Café, €?",3.50\ntask,answer\nb,0042\n'],
    ["spaced.csv", 'task, answer\n"Café, €?", "3.50"\nb, 0042\n'],
    ["spaced-header.csv", csv.replace(",", ", ")],
    ["partly-spaced.csv", 'task, answer\n"Café, €?","3.50"\nb, 0042\n'],
    ["pipes.csv", "task|answer\nCafé, €?|3.50\nb|0042"],
    ["tabs.tsv", "task\tanswer\nCafé, €?\t3.50\nb\t0042"],
    ["lines.jsonl", `\ufeff${objects.join("\r\n\r\n")}`],
    ["list.json", `[\n${objects.join(",\n")}\n]`],
    ["wrapped.json", `{"version": 1, "cases": [${objects}]}`],
    ["list.yaml", "- task: Café, €?\n  answer: 3.50\n- task: b\n  answer: 0042\n"],
    ["wrapped.yml", `cases: [${objects}]`],
  ])("%s gives the same cases, whole or byte by byte", async (name, content) => {
    expect((await read(name, content)).cases).toEqual(wanted);
    const bytes = [...Buffer.from(content)].map((byte) => Buffer.of(byte));
    expect((await read(name, bytes)).cases).toEqual(wanted);
  });

  it("reads another encoding when told", async () => {
    expect((await read("t.csv", cp1252, { encoding: "windows-1252" })).cases).toEqual(wanted);
    await expect(read("t.csv", csv, { encoding: "ansi" })).rejects.toThrow(/no known encoding/);
  });

  it.each(["\n", "\r\n", "\r"])(
    "names the line of a wrong byte, after lines that end in %j",
    async (end) => {
      for (const rows of [1, 30_000]) {
        const sound = Buffer.from(`task${end}${`€€${end}`.repeat(rows)}`);
        const bytes = Buffer.concat([sound, Buffer.from(`café${end}more${end}`, "latin1")]);
        await expect(read("t.csv", bytes)).rejects.toThrow(
          `t.csv, line ${rows + 2}: This is not UTF-8`,
        );
      }
    },
  );

  it("does not take a row for the header because of a word in it", async () => {
    const { cases } = await read("t.csv", "text,kind\nhello,greeting\nwhy,question\nbye,end\n");
    expect(cases.map(({ vars }) => vars.text)).toEqual(["hello", "why", "bye"]);
  });

  it("keeps rows and lines straight across chunks", async () => {
    const text = `id,task\r\n${Array.from({ length: 9000 }, (_, n) => `${n},"a ""${n}""\r\nb"\r\n`).join("")}`;
    const { rows } = await read("t.csv", text);
    expect(rows).toEqual(
      Array.from({ length: 9000 }, (_, n) => ({
        place: `t.csv, line ${2 * n + 2}`,
        case: { id: `${n}`, task: `a "${n}"\r\nb` },
      })),
    );
  });

  it("keeps `__proto__` as data", async () => {
    for (const [name, text] of [
      ["t.csv", "task,__proto__\nq,x"],
      ["t.jsonl", '{"task": "q", "__proto__": "x"}'],
      ["t.yaml", "- { task: q, __proto__: x }"],
    ])
      expect(JSON.stringify((await read(name, text)).cases[0].metadata)).toBe('{"__proto__":"x"}');
  });

  it.each([
    ["t.csv", cp1252, /not UTF-8 text.*"encoding"/],
    ["t.csv", utf16.subarray(2), /not UTF-8 text.*"encoding"/],
    ["t.csv", "", /no rows/],
    ["t.csv", "task,answer\n", /no rows/],
    ["t.csv", "task,answer\na,b,c\n", /line 2: This row has 3 cells, but the header has 2/],
    ["t.csv", "task,answer\na,b\nc", /line 3: This row has 1 cell/],
    ["t.csv", "task\nWell, why?\n", /line 2: This row has 2 cells/],
    ["t.csv", "task,x,x\na,b,c", /line 1: Two columns are named "x"/],
    ["t.csv.gz", gzipSync(csv).subarray(0, 30), /damaged or cut short/],
    ["t.xls", csv, /does not tell the format/],
    ["t.xlsx", csv, /cannot be read as a workbook/],
    ["t.jsonl", '{"task": "a"}\n{"task": b}', /line 2: .*not valid JSON/],
    ["t.jsonl", '{"task": "a"}\n{"task": "b\n{"task": "c"}', /line 2: A text .* not closed/],
    ["t.jsonl", '{"task": "a"}\n{"task": "b"\n{"task": "c"}', /line 2: .*never ends/],
    ["t.jsonl", '{"task": "a", "task": "b"}', /same key twice/],
    ["t.jsonl", '{"task": "a"}\n"b"', /line 2: .*must be an object/],
    ["t.json", '[{"task": "a"},', /cut short/],
    ["t.yaml", "- task: a\n- b", /line 2: Each row must be an object/],
  ])("refuses a bad %s (%#)", async (name, content, message) => {
    const error = await read(name, content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InvalidSpec);
    expect(error.message).toMatch(message);
  });
});

describe("limits", () => {
  it.each([
    ["t.csv", 'task\n"', "x", /line 2: .*limit of 8 MiB/],
    ["t.jsonl", '{"task": "', "x", /line 1: .*limit of 8 MiB/],
    ["t.jsonl", '{"task": ', "[", /nested more than 100 deep/],
    ["t.yaml", "- task: ", "x", /limit of 16 MiB/],
    ["t.csv", "task\n", "x\n", /line 1000002: .*limit of 1,000,000 cases/],
  ])("stops an endless %s (%#)", async (name, start, piece, message) => {
    const drain = async () => {
      const { rows } = await readTable(sourceOf(name, endless(start, piece)), { as: "cases" });
      for await (const _ of rows);
    };
    await expect(drain()).rejects.toThrow(message);
  });

  it("refuses YAML of too many values before parsing it", async () => {
    await expect(read("t.yaml", `[${"1,".repeat(400_000)}]`)).rejects.toThrow(/JSON Lines or CSV/);
  });

  it("counts bytes after unzipping", async () => {
    const member = gzipSync(Buffer.alloc(2 ** 24));
    const bytes = readBytes("t.csv.gz", sourceOf("", Array(65).fill(member)).stream);
    const drain = async () => {
      for await (const _ of bytes);
    };
    await expect(drain()).rejects.toThrow(/limit of 1,024 MiB/);
  });

  it("closes the stream when the reader stops early", async () => {
    const source = sourceOf("t.csv", endless("task\n", "x\n"));
    for await (const _ of (await readTable(source, { as: "cases" })).rows) break;
    expect(source.stream.destroyed).toBe(true);
  });
});

describe("xlsx", () => {
  const header = row(2, text("A2", "Question"), text("B2", "Answer"));

  it("reads the sheet that is named, or numbered", async () => {
    const sheet = (task) => header + row(3, text("A3", task), text("B3", "a"));
    const bytes = workbook(sheet("first"), sheet("second"));
    for (const name of ["S1", "s1", "2"]) {
      const { cases, warnings } = await read("t.xlsx", bytes, { sheet: name });
      expect([cases[0].task, warnings]).toEqual(["second", []]);
    }
    await expect(read("t.xlsx", bytes, { sheet: "x" })).rejects.toThrow('one of "S0", "S1"');
  });

  it("reads the sheet that holds the table, with cells as text", async () => {
    const values = [
      "><v>9007199254740993</v>",
      "><v>0.30000000000000004</v>",
      ' s="1"><v>45293</v>',
      ' t="b"><v>1</v>',
      ' t="e"><f>1/0</f><v>#DIV/0!</v>',
    ].map((cell, n) => row(n + 3, text(`A${n + 3}`, " q"), `<c r="B${n + 3}"${cell}</c>`));
    const file = workbook(
      row(1, text("A1", "Notes")),
      row(1, text("A1", "Quiz")) + header + values.join(""),
    );
    const { cases, warnings } = await read("t.xlsx", file);
    expect(cases[0].task).toBe(" q");
    expect(cases.map(({ expected }) => expected)).toEqual([
      "9007199254740993",
      "0.3",
      "2024-01-02",
      "TRUE",
      undefined,
    ]);
    expect(warnings.join("\n")).toMatch(/cell B7: .*\n.*only "S1" was read.*\n.*row 1: .*title/);
  });

  it("refuses a far-off cell, and a workbook that unzips too large", async () => {
    const far = workbook(header + row(1048576, text("XFD1048576", "x")));
    await expect(read("t.xlsx", far)).rejects.toThrow(/Delete stray cells/);
    const large = workbook(randomBytes(400_000).toString("hex"));
    large.writeUInt32LE(2 ** 28, large.lastIndexOf("PK\x01\x02") + 24);
    await expect(read("t.xlsx", large)).rejects.toThrow(/limit of 256 MiB/);
  });
});

it("a quoted cell stays whole where only the other separators have a space", async () => {
  const { cases } = await read("t.csv", 'id, task, answer\n2,"Tea, or coffee?", Tea\n');
  expect(cases).toEqual([{ id: "2", task: "Tea, or coffee?", expected: "Tea" }]);
});

it("where only some separators have a space, quotes are read or the row is refused", async () => {
  const rows = 'id, task, answer\n1,"a, b",c\n2,"d, e",f\n';
  const { cases } = await read("t.csv", `${rows}3,g, "say ""h"""\n`);
  expect(cases.map(({ expected }) => expected)).toEqual(["c", "f", 'say "h"']);
  const sound = await read("t.csv", 'task, answer\n"he said,""", "a, b"\n');
  expect(sound.cases).toMatchObject([{ task: 'he said,"', expected: "a, b" }]);
  for (const content of [
    `${rows}3, "g, h"\n`,
    'id, task, answer\n1, "a, b", c\n2, "d, e", f\n3, g,"h, i"\n',
  ])
    await expect(read("t.csv", content)).rejects.toThrow(/line 4.*space after every separator/);
});
