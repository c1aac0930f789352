import { InvalidSpec, type Pinned } from "@scorecast/core";
import type { Db } from "@scorecast/store";
import { checkEntry } from "../registry/check-entry.ts";
import { findEntry, isLive } from "../registry/entry.ts";
import { pinned } from "./pinner.ts";

/** A model harness that need not be registered. If a version has its content, it is that version. */
export async function pinDraft(
  db: Db,
  workspaceId: string,
  spec: unknown,
): Promise<Pinned<"harness">> {
  const path = "harnessDraft";
  const checked = await checkEntry(db, workspaceId, { kind: "harness", spec, path });
  const content = checked.content as Pinned<"harness">["content"];
  if (content.kind !== "model")
    throw InvalidSpec.at(
      `${path}.kind`,
      "Only a model harness runs as a draft. Register this one.",
    );
  const entry = await findEntry(db, workspaceId, "harness", checked.name);
  const same = entry?.versions.find(
    (row) => isLive(row) && row.contentHash === checked.contentHash,
  );
  return same ? pinned(same) : { versionId: null, name: checked.name, version: null, content };
}
