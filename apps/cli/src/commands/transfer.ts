import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { ClientError } from "@scorecast/client";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, checkWritable, fileFault, webStream } from "../files.ts";
import { plural } from "../report/words.ts";
import { withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

interface Imported {
  workspace: string;
  rows: Record<string, number>;
  warnings: string[];
}

export async function exportTo(file: string, flags: JsonFlag): Promise<void> {
  await checkWritable(file);
  if ((await stat(file).catch(() => undefined))?.isFile() === false)
    throw new UsageError(`Cannot write ${file}: it is no regular file. Name one that is.`);
  // An earlier export of that name stays until the new one is whole.
  const draft = `${file}.${process.pid}.part`;
  const signal = interruption();
  try {
    await withSession(async ({ client }) => {
      const { body } = await client.fetch("/api/workspace/export", { signal });
      await pipeline(body ?? [], createWriteStream(draft, { mode: 0o600, flush: true })).catch(
        fileFault("write", file),
      );
    });
    await rename(draft, file).catch(fileFault("write", file));
  } catch (error) {
    await rm(draft, { force: true });
    if (!signal.aborted && !(error instanceof TypeError)) throw error;
    throw new ClientError(
      "RequestFailed",
      `The export broke off, so ${file} was not written. Try again.`,
    );
  }
  const { size: bytes } = await stat(file);
  print(
    flags,
    { file, bytes },
    `Exported the workspace to ${file} (${plural(bytes, "byte")}), without its keys and secrets.`,
  );
}

export async function importFrom(file: string, flags: JsonFlag): Promise<void> {
  await checkReadable(file);
  const imported = await withSession(async ({ client }) => {
    const response = await client.fetch("/api/workspace/import", {
      method: "POST",
      headers: { "content-type": "application/gzip" },
      body: await webStream(file),
    });
    return (await response.json()) as Imported;
  });
  const { workspace, rows, warnings } = imported;
  const counts = Object.entries({
    registry_versions: "version",
    version_tags: "tag",
    scorecards: "scorecard",
    labels: "label",
    traces: "trace",
  }).map(([table, noun]) => plural(rows[table] ?? 0, noun));
  warn(warnings);
  print(flags, imported, `Imported into the workspace "${workspace}": ${counts.join(", ")}.`);
}
