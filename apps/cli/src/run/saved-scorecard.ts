import { extname } from "node:path";
import { text } from "node:stream/consumers";
import type { Client } from "@scorecast/client";
import { parseSaved, type SavedScorecard } from "@scorecast/core";
import { UsageError } from "../exit-codes.ts";
import { isFile, webStream } from "../files.ts";

/** Tells a saved scorecard from an id or a name, also while the file does not exist yet. */
export const namesFile = async (given: string, path = given) =>
  extname(given).toLowerCase() === ".json" || (await isFile(path));

export const savedRoute = (id: string) => `/api/scorecards/${encodeURIComponent(id)}/saved`;

export async function readSaved(path: string): Promise<SavedScorecard> {
  const content = await text(await webStream(path));
  try {
    return parseSaved(JSON.parse(content));
  } catch (cause) {
    const message = `${path} is not a saved scorecard. Write one with --save (not with --json).`;
    throw new UsageError(message, { cause });
  }
}

export async function fetchSaved(client: Client, id: string): Promise<SavedScorecard> {
  return parseSaved(await (await client.fetch(savedRoute(id))).json());
}
