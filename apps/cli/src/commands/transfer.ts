import { createWriteStream } from "node:fs";
import { rename, rm, stat } from "node:fs/promises";
import { pipeline } from "node:stream/promises";
import { ClientError } from "@scorecast/client";
import { countOf } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { checkReadable, checkWritable, fileFault, webStream } from "../files.ts";
import { withSession } from "../session.ts";
import { interruption } from "../terminal/interruption.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

type Rows = Record<string, number>;

interface Imported {
  workspace: string;
  rows: Rows;
  warnings: string[];
}

const nouns = {
  registry_versions: "version",
  version_tags: "tag",
  scorecards: "scorecard",
  labels: "label",
  traces: "trace",
};

/** Both commands say it alike, so that the two ends of a move can be compared. */
const contents = (rows: Rows) =>
  Object.entries(nouns)
    .map(([table, noun]) => countOf(rows[table] ?? 0, noun))
    .join(", ");

export async function exportTo(file: string, flags: JsonFlag): Promise<void> {
  await checkWritable(file);
  if ((await stat(file).catch(() => undefined))?.isFile() === false)
    throw new UsageError(`Cannot write ${file}: it is no regular file. Name one that is.`);
  // An earlier export of that name stays until the new one is whole.
  const draft = `${file}.${process.pid}.part`;
  const signal = interruption();
  let rows: Rows;
  try {
    rows = await withSession(async ({ client }) => {
      const { body, headers } = await client.fetch("/api/workspace/export", { signal });
      await pipeline(body ?? [], createWriteStream(draft, { mode: 0o600, flush: true })).catch(
        fileFault("write", file),
      );
      return JSON.parse(headers.get("x-scorecast-rows") ?? "{}") as Rows;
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
  if (Object.keys(rows).length === 0)
    warn([
      "The workspace is empty. If yours is not, run this in its folder, or set SCORECAST_DATA_DIR or SCORECAST_URL.",
    ]);
  print(
    flags,
    { file, bytes, rows },
    `Exported to ${file} (${countOf(bytes, "byte")}): ${contents(rows)}. Keys and secrets are left out.`,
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
  warn(warnings);
  print(flags, imported, `Imported into the workspace "${workspace}": ${contents(rows)}.`);
}
