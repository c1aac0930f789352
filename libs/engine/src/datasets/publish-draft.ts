import { batchesWithin, InvalidState, limits } from "@scorecast/core";
import {
  completeUpload,
  createUpload,
  type Db,
  deleteDraftCases,
  deleteUpload,
  insertCases,
  insertSpans,
  spansOf,
  type VersionRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import type { Engine } from "../engine.ts";
import { registerBundle } from "../registry/bundle.ts";
import { changeEntry } from "../registry/change-entry.ts";
import { checkEntry } from "../registry/check-entry.ts";
import { nextMinor } from "../registry/choose-version.ts";
import { allCases } from "../registry/dataset-cases.ts";
import { type CheckedCase, checkCase } from "../uploads/check-case.ts";
import { RowChecker } from "../uploads/row-checker.ts";
import { type Draft, draftOf, requireRevision } from "./draft.ts";
import { draftKey } from "./edit-draft.ts";
import { spliceSpans } from "./splice-spans.ts";

const batchRows = 500;

/** Makes the draft one new version. With a `revision`, only if it is still the draft that was seen. */
export async function publishDraft(
  outer: Engine,
  actor: Actor,
  { name, revision }: { name: string; revision?: string | null | undefined },
): Promise<{ version: VersionRow<"dataset"> }> {
  requireRole(actor, "member");
  const { workspaceId } = actor;
  const draft = await changeEntry(outer, actor, draftKey(name), draftOf);
  requirePublishable(draft, revision);

  // The slow half holds no transaction. Nothing sees the upload until a version refers to it.
  const upload = await createUpload(outer.db, workspaceId, false);
  try {
    await stage(outer, upload, draft);
    const version = await changeEntry(outer, actor, draftKey(name), async (engine, entry) => {
      const { db } = engine;
      requirePublishable(await draftOf(engine, entry), draft.revision);
      const { description, tags } = draft.base.content;
      // With a number of its own it becomes the latest, even if an older version has these cases.
      const spec = { id: name, version: nextMinor(entry.versions), description, tags, upload };
      const checked = await checkEntry(db, workspaceId, { kind: "dataset", spec, path: "" });
      const { versions } = await registerBundle(db, actor, { entries: [checked] });
      await deleteDraftCases(db, entry);
      return versions[0] as VersionRow<"dataset">;
    });
    return { version };
  } catch (error) {
    await deleteUpload(outer.db, workspaceId, upload);
    throw error;
  }
}

function requirePublishable(draft: Draft, seen?: string | null): void {
  const { base, changes } = draft;
  const latest = `${base.name}@${base.version}`;
  if (changes.length === 0)
    throw new InvalidState(`The draft has no changes. The latest version is ${latest}.`);
  requireRevision(draft, seen);
  const conflicts = changes.filter(({ conflict }) => conflict);
  if (conflicts[0]) {
    throw new InvalidState(
      `${latest} has changed ${conflicts.length} of the draft's cases too, such as "${conflicts[0].caseId}". Edit each of them again, or discard its change.`,
    );
  }
  const removals = changes.filter(({ change }) => change === "REMOVED").length;
  if (removals === changes.length && removals === base.content.caseCount)
    throw new InvalidState("This would remove every case. Keep one, or delete the dataset.");
}

/** Stores the changed cases, and borrows the others from where they are. */
async function stage(engine: Engine, uploadId: string, { base, changes }: Draft): Promise<void> {
  const { db } = engine;
  const { workspaceId, content } = base;
  let added = content.caseCount;
  const placed = changes
    .map(({ before, data }) => ({ ordinal: before?.ordinal ?? added++, data, dropped: !data }))
    .sort((a, b) => a.ordinal - b.ordinal);
  const spans = await spansOf(db, base.uploadId ?? "", content.caseCount);
  await insertSpans(db, workspaceId, uploadId, spliceSpans(spans, placed));

  let dropped = 0;
  const runs: Run[] = [];
  for (const { ordinal, data } of placed) {
    const [last, first] = [runs.at(-1), ordinal - dropped];
    const item = data && checkCase(data, first + 1, "");
    if (!item) dropped++;
    else if (last && last.first + last.cases.length === first && last.cases.length < batchRows)
      last.cases.push(item);
    else runs.push({ first, cases: [item] });
  }
  for (const run of runs) await store(db, workspaceId, uploadId, run);

  // Read whole, so that it has the limits and the hash that an upload of the same cases would.
  const checker = new RowChecker();
  const staged = { ...base, uploadId, content: { ...content, caseCount: added - dropped } };
  for await (const item of allCases(engine, staged)) checker.check({ place: "", case: item });
  await completeUpload(db, workspaceId, uploadId, checker.totals);
}

/** Cases with consecutive ordinals. */
interface Run {
  first: number;
  cases: CheckedCase[];
}

async function store(db: Db, workspaceId: string, uploadId: string, { first, cases }: Run) {
  let ordinal = first;
  for (const batch of batchesWithin(cases, limits.batchBytes, ({ json }) => json.length)) {
    await insertCases(db, workspaceId, uploadId, ordinal, batch);
    ordinal += batch.length;
  }
}
