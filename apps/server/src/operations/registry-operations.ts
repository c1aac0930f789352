import { type RegistryKind, registryKinds } from "@scorecast/core";
import {
  type Actor,
  deleteVersion,
  diffVersions,
  type Engine,
  isDefaultJudgeModel,
  isLive,
  isShared,
  kinds,
  latestOf,
  listEntries,
  listScorecards,
  moveTag,
  registerEntry,
  removeTag,
  requireEntry,
  requireVersion,
  setVersionTags,
  tagHistory,
  tagsOf,
  type VersionRow,
  validateEntry,
  versionsUsing,
} from "@scorecast/engine";
import { z } from "zod";
import { type Operation, operation, pageFields } from "./operation.ts";

const id = z.string();
const version = z.string().describe('A version, a tag or "latest".');
const expectedVersion = z
  .string()
  .optional()
  .describe("Fail unless the tag is on this version now.");
const tag = z.string();

function versionJson(actor: Actor, row: VersionRow) {
  const { kind, name, version, versionTags, content, createdAt, createdBy, deletedAt } = row;
  const shared = isShared(actor, row);
  return {
    kind,
    id: name,
    version,
    versionId: row.id,
    tags: versionTags,
    spec: content,
    shared,
    createdAt,
    createdBy,
    deletedAt,
  };
}

function operationsOf(kind: RegistryKind): Operation[] {
  const { plural, schema } = registryKinds[kind];
  const spec = { input: schema as z.ZodType, checksItself: true };
  const entryOf = ({ db }: Engine, actor: Actor, name: string) =>
    requireEntry(db, actor.workspaceId, kind, name, "id");

  return [
    operation({
      name: `create_${kind}`,
      routes: [`POST /${plural}`],
      description: `Registers a ${kind}. Versions never change: without "version", new content gets the next minor.`,
      role: "member",
      ...spec,
      async run(engine, actor, input) {
        const { version, warnings } = await registerEntry(engine, actor, kind, input);
        return { ...versionJson(actor, version), warnings };
      },
    }),
    operation({
      name: `validate_${kind}`,
      routes: [`POST /${plural}/validate`],
      description: `Lists every problem that registering a ${kind} would meet. Stores nothing.`,
      role: "viewer",
      ...spec,
      run: (engine, actor, input) => validateEntry(engine, actor, kind, input),
    }),
    operation({
      name: `list_${plural}`,
      routes: [`GET /${plural}`],
      description: `Lists the workspace's ${plural} and the shared ones, each with its latest version.`,
      role: "viewer",
      input: z.strictObject({ search: z.string().optional(), ...pageFields }),
      async run(engine, actor, request) {
        const { nodes, pageInfo } = await listEntries(engine, actor, kind, request);
        const entries = nodes.map((entry) => {
          const latest = latestOf(entry);
          return {
            id: entry.name,
            shared: isShared(actor, entry),
            latest: latest && versionJson(actor, latest),
            tags: tagsOf(entry),
          };
        });
        return { nodes: entries, pageInfo };
      },
    }),
    operation({
      name: `get_${kind}`,
      routes: [`GET /${plural}/:id/versions/:version`, `GET /${plural}/:id`],
      description: `Reads one version of a ${kind}, by default the latest.`,
      role: "viewer",
      input: z.strictObject({ id, version: version.optional() }),
      run: async ({ db }, actor, ref) =>
        versionJson(actor, await requireVersion(db, actor.workspaceId, kind, ref)),
    }),
    operation({
      name: `list_${kind}_versions`,
      routes: [`GET /${plural}/:id/versions`],
      description: `Lists the live versions of a ${kind}, highest first.`,
      role: "viewer",
      input: z.strictObject({ id }),
      async run(engine, actor, { id }) {
        const { versions } = await entryOf(engine, actor, id);
        return { versions: versions.filter(isLive).map((row) => versionJson(actor, row)) };
      },
    }),
    operation({
      name: `diff_${kind}`,
      routes: [`GET /${plural}/:id/diff`],
      description: `Says what changed between two versions of a ${kind}.`,
      role: "viewer",
      input: z.strictObject({ id, from: version, to: version }),
      async run(engine, actor, { id, from, to }) {
        const diff = await diffVersions(engine, actor, kind, {
          from: { id, version: from },
          to: { id, version: to },
        });
        return { ...diff, from: diff.from.version, to: diff.to.version };
      },
    }),
    operation({
      name: `get_${kind}_usage`,
      routes: [`GET /${plural}/:id/versions/:version/usage`],
      description: `Lists the entries and the scorecards that use a version of a ${kind}.`,
      role: "viewer",
      input: z.strictObject({ id, version, ...pageFields }),
      async run(engine, actor, { first, after, ...ref }) {
        const row = await requireVersion(engine.db, actor.workspaceId, kind, ref);
        const [users = []] = await versionsUsing(engine, actor, [row]);
        const { nodes, pageInfo } = await listScorecards(
          engine,
          actor,
          { versionId: row.id },
          { first, after },
        );
        return {
          judges: users.flatMap(({ kind, name, version }) =>
            kind === "judge" ? { id: name, version } : [],
          ),
          entries: users.map(({ kind, name, version }) => ({ kind, id: name, version })),
          isDefaultJudgeModel: await isDefaultJudgeModel(engine, actor, row),
          scorecards: {
            nodes: nodes.map(({ id, name, status }) => ({ id, name, status })),
            pageInfo,
          },
        };
      },
    }),
    operation({
      name: `delete_${kind}`,
      routes: [`DELETE /${plural}/:id/versions/:version`],
      description: `Deletes one exact version of a ${kind}. Its number is never used again.`,
      role: "member",
      input: z.strictObject({ id, version: z.string() }),
      run: async (engine, actor, ref) =>
        versionJson(actor, await deleteVersion(engine, actor, kind, ref)),
    }),
    operation({
      name: `set_${kind}_version_tags`,
      routes: [`PUT /${plural}/:id/versions/:version/tags`],
      description: `Makes these the only tags of a version of a ${kind}. A tag on another version moves.`,
      role: "member",
      input: z.strictObject({ id, version, tags: z.array(tag) }),
      async run(engine, actor, { tags, ...ref }) {
        const { warnings, ...tagged } = await setVersionTags(engine, actor, { kind, ref, tags });
        return { ...versionJson(actor, tagged), warnings };
      },
    }),
    operation({
      name: `move_${kind}_tag`,
      routes: [`PUT /${plural}/:id/tags/:tag`],
      description: `Puts one tag on a version of a ${kind}.`,
      role: "member",
      input: z.strictObject({ id, tag, version, expectedVersion }),
      async run(engine, actor, { id, version, ...move }) {
        const request = { kind, ref: { id, version }, ...move };
        const { version: tagged, ...moved } = await moveTag(engine, actor, request);
        return { ...versionJson(actor, tagged), ...moved };
      },
    }),
    operation({
      name: `remove_${kind}_tag`,
      routes: [`DELETE /${plural}/:id/tags/:tag`],
      description: `Takes a tag off a ${kind}.`,
      role: "member",
      input: z.strictObject({ id, tag, expectedVersion }),
      run: (engine, actor, { id, ...removal }) =>
        removeTag(engine, actor, { kind, name: id, ...removal }),
    }),
    operation({
      name: `list_${kind}_tags`,
      routes: [`GET /${plural}/:id/tags`],
      description: `Says where the tags of a ${kind} are, and who moved them when.`,
      role: "viewer",
      input: z.strictObject({ id, first: pageFields.first }),
      async run(engine, actor, { id, first }) {
        const entry = await entryOf(engine, actor, id);
        return { tags: tagsOf(entry), history: await tagHistory(engine, entry, first) };
      },
    }),
  ];
}

/** The one list from which the registry's REST routes and MCP tools are made. */
export const registryOperations = kinds.flatMap(operationsOf);
