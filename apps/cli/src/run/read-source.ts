import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { isPromptfooConfig } from "@scorecast/tables";
import { UsageError } from "../exit-codes.ts";
import { checkReadable } from "../files.ts";
import { type Source, warnedSource } from "./source.ts";
import { type TableFlags, tableSource } from "./table-source.ts";

/** JSON and YAML can be either. A table is a list, or has none of an eval file's keys. */
async function isTable(path: string): Promise<boolean> {
  if (await isPromptfooConfig(path)) return false;
  if (!/\.(json|ya?ml)$/i.test(path)) return true;
  const head = await text(createReadStream(path, { end: 2 ** 16 }));
  const content = head.replace(/[\0\ufffd]/g, "").replace(/^[ \t]*(#.*|---\s*)$/gm, "");
  if (/^\s*(\[|-\s)/.test(content)) return true;
  const evalKey =
    /(^|[{,"'])(datasets?|models|rubrics|judges|harnesses|monitors|run|gate)["']?\s*:/im;
  return content.includes(":") && !evalKey.test(content);
}

export async function readSource(path: string, flags: TableFlags): Promise<Source> {
  await checkReadable(path);
  if (flags.rows !== undefined || (await isTable(path))) return tableSource(path, flags);

  const { field, match, rubric, judgeModel, encoding, sheet, header } = flags;
  const given = Object.entries({
    field,
    match,
    rubric,
    "judge-model": judgeModel,
    encoding,
    sheet,
    "no-header": header === false || undefined,
  });
  const [stray] = given.find(([, value]) => value !== undefined) ?? [];
  if (stray)
    throw new UsageError(`--${stray} is for a table. ${path} is an eval file: write it in there.`);
  return warnedSource(path);
}
