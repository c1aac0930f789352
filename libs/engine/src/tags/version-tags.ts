import {
  EntryNotFound,
  InvalidSpec,
  limits,
  normalizeVersion,
  parseRef,
  parseSpec,
  type Ref,
  type RegistryKind,
  TagConflict,
  versionSchema,
} from "@scorecast/core";
import { saveTagMove, type TagMove, type VersionRow } from "@scorecast/store";
import { z } from "zod";
import type { Actor } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { changeEntry } from "../registry/change-entry.ts";
import { type RegistryEntry, taggedVersion } from "../registry/entry.ts";
import { announceChange } from "../registry/registry-changed.ts";
import { requireVersion } from "../registry/resolve.ts";
import { emitEvent } from "../webhooks/emit-event.ts";
import { guardTag } from "./guard-tag.ts";

export const tagSchema = z
  .string()
  .regex(
    /^[A-Za-z][A-Za-z0-9._-]{0,59}$/,
    'A tag starts with a letter, and has at most 60 letters, digits, "-", "_" or ".".',
  )
  .refine(
    (tag) => tag !== "latest",
    '"latest" always means the highest version. Choose another tag.',
  );

const tooManyTags = `A version holds at most ${limits.tagsPerVersion} tags. Remove one first.`;

/**
 * Every tag that is set, moved or removed, by any route, passes through here, inside `changeEntry`.
 * A rule about moves belongs here. Answers with warnings.
 */
export async function applyTagMove(
  engine: Engine,
  actor: Actor,
  entry: RegistryEntry,
  move: TagMove,
): Promise<string[]> {
  const { db } = engine;
  const { tag, from, to } = move;
  if (from?.id === to?.id) return [];
  const warnings = await guardTag(engine, actor, entry, move);
  await saveTagMove(db, entry, move, actor.name);
  await audit(db, actor, to ? "tag.moved" : "tag.removed", `${entry.kind} ${entry.name}@${tag}`, {
    from: from?.version,
    to: to?.version,
    warnings: warnings.length > 0 ? warnings : undefined,
  });
  await announceChange(db, entry, {
    change: "TAG_MOVED",
    tag,
    version: to?.version,
    previousVersion: from?.version,
  });
  const { kind, name } = entry;
  const [version, previousVersion] = [to?.version ?? null, from?.version ?? null];
  const what = `the tag "${tag}" of the ${kind} "${name}"`;
  await emitEvent(db, entry.workspaceId, {
    type: "tag.moved",
    text: `${actor.name} ${version ? "moved" : "removed"} ${what}${from ? ` from ${previousVersion}` : ""}${to ? ` to ${version}` : ""}.`,
    path: `/registry?${new URLSearchParams({ kind, name })}`,
    data: { kind, name, tag, version, previousVersion, movedBy: actor.name },
  });
  return warnings;
}

interface TagRequest {
  kind: RegistryKind;
  tag: string;
  /** Fail unless the tag is on this version now. */
  expectedVersion?: string | null | undefined;
}

export async function moveTag(
  outer: Engine,
  actor: Actor,
  request: TagRequest & { ref: Ref; expectNew?: boolean | null | undefined },
): Promise<{ version: VersionRow; previousVersion: string | null; warnings: string[] }> {
  const { kind, ref, tag } = request;
  return changeEntry(
    outer,
    actor,
    { kind, name: parseRef(ref).name, path: "ref" },
    async (engine, entry) => {
      const to = await requireVersion(engine.db, actor.workspaceId, kind, ref, { path: "ref" });
      const from = currentVersion(entry, request);
      if (request.expectNew && from && from.id !== to.id)
        throw conflict(entry, tag, from, "unused");
      const versionTags = [...new Set([...to.versionTags, tag])].sort();
      if (versionTags.length > limits.tagsPerVersion) throw InvalidSpec.at("tag", tooManyTags);
      const warnings = await applyTagMove(engine, actor, entry, { tag, from, to });
      return { version: { ...to, versionTags }, previousVersion: from?.version ?? null, warnings };
    },
  );
}

export async function removeTag(
  outer: Engine,
  actor: Actor,
  request: TagRequest & { name: string },
): Promise<{ previousVersion: string }> {
  const { kind, name, tag } = request;
  return changeEntry(outer, actor, { kind, name, path: "name" }, async (engine, entry) => {
    const from = currentVersion(entry, request);
    if (!from) throw new EntryNotFound(`The ${kind} "${name}" has no tag "${tag}".`, "tag");
    await applyTagMove(engine, actor, entry, { tag, from, to: null });
    return { previousVersion: from.version };
  });
}

/** Makes `tags` the version's only tags, moving them from its other versions where need be. */
export async function setVersionTags(
  outer: Engine,
  actor: Actor,
  { kind, ref, tags }: { kind: RegistryKind; ref: Ref; tags: readonly string[] },
): Promise<VersionRow & { warnings: string[] }> {
  return changeEntry(
    outer,
    actor,
    { kind, name: parseRef(ref).name, path: "ref" },
    async (engine, entry) => {
      const versionTags = [...new Set(parseSpec(z.array(tagSchema), tags, ["tags"]))].sort();
      if (versionTags.length > limits.tagsPerVersion) throw InvalidSpec.at("tags", tooManyTags);
      const version = await requireVersion(engine.db, actor.workspaceId, kind, ref, {
        path: "ref",
      });
      const warnings: string[] = [];
      for (const tag of new Set([...version.versionTags, ...versionTags])) {
        const to = versionTags.includes(tag) ? version : null;
        const move = { tag, from: taggedVersion(entry, tag), to };
        warnings.push(...(await applyTagMove(engine, actor, entry, move)));
      }
      return { ...version, versionTags, warnings };
    },
  );
}

/** Where the tag is now, which must be where the request expects it. */
function currentVersion(
  entry: RegistryEntry,
  { tag, expectedVersion }: TagRequest,
): VersionRow | null {
  const current = taggedVersion(entry, parseSpec(tagSchema, tag, ["tag"]));
  if (expectedVersion == null) return current;
  const expected = normalizeVersion(parseSpec(versionSchema, expectedVersion, ["expectedVersion"]));
  if (current?.version === expected) return current;
  throw conflict(entry, tag, current, `on ${expected}`);
}

const conflict = (
  entry: RegistryEntry,
  tag: string,
  current: VersionRow | null,
  expected: string,
) =>
  new TagConflict(
    `The tag "${tag}" of the ${entry.kind} "${entry.name}" is on ${current?.version ?? "no version"}, not ${expected}. Look at what changed, then try again.`,
    current?.version ?? null,
  );
