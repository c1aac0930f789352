import { unwrap } from "@scorecast/client";
import { MoveTag, RemoveTag } from "@scorecast/client/operations/registry";
import { parseRef, type RegistryKind } from "@scorecast/core";
import { upperCase } from "../report/words.ts";
import { ask } from "../session.ts";
import { type JsonFlag, print, warn } from "../terminal/output.ts";

export async function tag(
  kind: RegistryKind,
  ref: string,
  tag: string,
  flags: JsonFlag & { expect?: string; remove?: boolean },
): Promise<void> {
  if (flags.remove) {
    const { name } = parseRef(ref);
    const variables = { kind: upperCase(kind), name, tag, expected: flags.expect };
    const removed = unwrap((await ask(RemoveTag, variables)).versionTagRemove, "VersionTagRemoved");
    return print(flags, removed, `Took ${tag} off ${name}@${removed.previousVersion}.`);
  }
  const input = { kind: upperCase(kind), ref, tag, expectedVersion: flags.expect };
  const moved = unwrap((await ask(MoveTag, { input })).versionTagMove, "VersionTagMoved");
  warn(moved.warnings);
  const { name, version } = moved.version;
  const before = moved.previousVersion ? ` (it was on ${moved.previousVersion})` : "";
  print(flags, moved, `${tag} is now on ${name}@${version}${before}.`);
}
