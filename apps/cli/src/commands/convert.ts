import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeIssue, isPromptfooConfig, readPromptfooConfig } from "@scorecast/tables";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, checkWritable, fileFault } from "../files.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

export async function convert(path: string, flags: JsonFlag & { out: string }): Promise<void> {
  await checkReadable(path);
  if (!(await isPromptfooConfig(path)))
    throw new UsageError(`${path} is no promptfoo config: it needs "providers" and "prompts".`);
  const { toYaml, warnings } = await readPromptfooConfig(path, {
    env: process.env,
    home: flags.out,
  });
  const file = join(flags.out, "eval.yaml");
  await checkWritable(file);
  await writeFile(file, toYaml(), { flag: "wx" }).catch(fileFault("write", file));
  warn(warnings.map((warning) => describeIssue(path, warning)));
  print(flags, { file, warnings }, `Wrote ${file}. Run it with: scorecast run ${file}`);
}
