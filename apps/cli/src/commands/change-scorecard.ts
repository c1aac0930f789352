import { unwrap } from "@scorecast/client";
import { Cancel, Delete, DeleteWarning, Pause } from "@scorecast/client/operations/scorecards";
import { ask, withSession } from "../session.ts";
import { confirm, type YesFlag } from "../terminal/confirm.ts";
import { type JsonFlag, print } from "../terminal/output.ts";

export async function pause(id: string, flags: JsonFlag): Promise<void> {
  const scorecard = unwrap((await ask(Pause, { id })).result, "Scorecard");
  print(flags, scorecard, `Paused ${scorecard.id}. To go on: scorecast resume ${scorecard.id}`);
}

export async function cancel(id: string, flags: JsonFlag): Promise<void> {
  const scorecard = unwrap((await ask(Cancel, { id })).result, "Scorecard");
  const { settled, total } = scorecard.progress;
  print(flags, scorecard, `Cancelled ${scorecard.id}, with ${settled} of ${total} settled.`);
}

export function remove(id: string, flags: JsonFlag & YesFlag): Promise<void> {
  return withSession(async ({ client }) => {
    await confirm((await client.request(DeleteWarning, { id })).scorecard?.deleteWarning, flags);
    const deleted = unwrap((await client.request(Delete, { id })).result, "ScorecardDeleted");
    print(flags, deleted, `Deleted ${deleted.id}.`);
  });
}
