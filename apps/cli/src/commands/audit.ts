import type { ResultOf } from "@scorecast/client";
import { Audit } from "@scorecast/client/operations/settings";
import { describeDetails } from "@scorecast/core";
import { pages } from "../pages.ts";
import { table } from "../report/blocks.ts";
import { shorten } from "../report/printable.ts";
import { moment } from "../report/words.ts";
import { withSession } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const shownByDefault = 50;

export async function audit(flags: JsonFlag & { limit?: number; search?: string; since?: string }) {
  const limit = flags.limit ?? (flags.json ? Number.POSITIVE_INFINITY : shownByDefault);
  const filter = { search: flags.search, since: flags.since, first: Math.min(limit + 1, 500) };
  const found: ResultOf<typeof Audit>["auditEntries"]["nodes"] = [];
  await withSession(async ({ client }) => {
    const read = async (after: string | null) =>
      (await client.request(Audit, { ...filter, after })).auditEntries;
    for await (const entry of pages(read, limit + 1)) found.push(entry);
  });

  const shown = found.slice(0, limit);
  const rows = shown.map(({ at, actor, actorId, action, target, details }) => [
    moment(at),
    actorId.startsWith("key:") ? `key ${shorten(actor, 40)}` : actor,
    action,
    shorten(target, 80),
    shorten(describeDetails(details), 80),
  ]);
  const titles = ["When", "Who", "Action", "Target", "Details"];
  print(flags, shown, rows.length > 0 ? [table(titles, rows)] : "No entries.");
  if (found.length > limit) note("There are older ones: raise --limit to see them.");
}
