import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { text } from "node:stream/consumers";
import {
  asId,
  type EvalFileSpec,
  type Fields,
  fieldsSchema,
  type GraderSpec,
  providerSchema,
} from "@scorecast/core";
import { isPromptfooConfig } from "@scorecast/tables";
import { UsageError } from "../exit-codes.ts";
import { checkReadable } from "../files.ts";
import { type Source, warnedSource } from "./source.ts";

export interface TableFlags {
  field?: string[];
  match?: string;
  rubric?: string;
  judgeModel?: string;
  encoding?: string;
  sheet?: string;
  header?: boolean;
  rows?: string;
}

function parseFields(flags: readonly string[]): Fields {
  const roles = Object.keys(fieldsSchema.shape);
  const fields: Record<string, string | string[] | null> = {};
  for (const flag of flags) {
    const [, role = "", column = ""] = flag.match(/^\s*(\w+)\s*=(.*)$/s) ?? [];
    if (!roles.includes(role))
      throw new UsageError(
        `--field ${flag}: write role=column, where the role is one of ${roles.join(", ")}.`,
      );
    const given = fields[role];
    if (column && role === "vars") fields.vars = [given ?? [], column].flat();
    else if (column && role === "choices" && given) fields.choices = [given, column].flat();
    else if (given !== undefined)
      throw new UsageError(`--field gives the role "${role}" twice. Keep one.`);
    else fields[role] = column || null;
  }
  return fields;
}

/** `provider:name` defines a model. Anything else is the ref of a registered one. */
function judgeModel(flag: string | undefined): Pick<EvalFileSpec, "models"> & { ref?: string } {
  if (flag === undefined) return {};
  const [, prefix, model] = flag.match(/^([^:]*):(.*)$/s) ?? [];
  if (prefix === undefined) return { ref: flag };
  const provider = providerSchema.safeParse(prefix.toLowerCase()).data;
  if (!provider || !model)
    throw new UsageError(
      `--judge-model ${flag}: write ${providerSchema.options.map((name) => `${name}:NAME`).join(" or ")}. A compatible server counts as openai.`,
    );
  const id = asId(`${provider}-${model}`);
  return { ref: id, models: [{ id, provider, model }] };
}

export function tableSource(path: string, flags: TableFlags): Source {
  const { match, rubric, encoding, sheet, header, rows } = flags;
  if (flags.judgeModel !== undefined && rubric === undefined)
    throw new UsageError('--judge-model needs something to judge by. Add --rubric "…".');

  const graders: GraderSpec[] = [];
  if (match !== undefined) graders.push({ id: "answer-match", config: { mode: match } });
  else if (rubric === undefined) graders.push({ id: "answer-match" });
  if (rubric !== undefined) graders.push({ id: "judge", config: { rubric } });

  const file = basename(path);
  const id = asId(file.replace(/\.\w+(\.gz)?$/i, "")) || "table";
  const { ref, models } = judgeModel(flags.judgeModel);
  const flagOf = (at: string) => {
    if (/^(models|run\.judgeModel)/.test(at)) return "--judge-model";
    if (at.startsWith("gate")) return "--baseline";
    if (at.endsWith("config.rubric")) return "--rubric";
    return at.endsWith("config.mode") ? "--match" : path;
  };
  return {
    path,
    spec: {
      datasets: [
        { id, file, fields: parseFields(flags.field ?? []), encoding, sheet, header, rows },
      ],
      models,
      run: { name: file.slice(0, 200), graders, judgeModel: ref },
    },
    refusal: (issues) =>
      new UsageError(issues.map((issue) => `${flagOf(issue.path)}: ${issue.message}`).join("\n")),
    table: { gradersGiven: match !== undefined || rubric !== undefined },
  };
}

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
