// Records what this release stores and answers, for e2e/compatibility to hold later ones to.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, cpSync, existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "@scorecast/core";
import { answer, type Call } from "../../e2e/compatibility/answer.ts";
import {
  openDump,
  releasesFolder,
  runSql,
  startSite,
  storedKey,
} from "../../e2e/compatibility/site.ts";
import { tempFolder } from "../../e2e/support/temp-folder.ts";
import manifest from "../../package.json" with { type: "json" };
import { schemaFolder } from "../schema/generated-files.ts";
import { embeddedDatabase, serverDatabase } from "../testing/databases.ts";
import { callsOn } from "./calls.ts";
import { storeWorkspace } from "./store-workspace.ts";

/** Our own schema as statements that any client can run. The queue makes its own at start. */
function dump(url: string): string {
  const flags = ["--schema=public", "--column-inserts", "--no-owner", "--no-privileges"];
  return execFileSync("pg_dump", [...flags, url], { encoding: "utf8" })
    .replace(/^(--|\\|SET |SELECT pg_catalog\.set_config).*\n/gm, "")
    .replace(/\n{3,}/g, "\n\n");
}

async function store(folder: string) {
  const { connection, drop } = await serverDatabase.open();
  const url = connection.connectionString ?? "";
  try {
    const site = await startSite(join(import.meta.dirname, "files"), {
      SCORECAST_DATABASE_URL: url,
    });
    const ids = await site
      .addKeys()
      .then(() => storeWorkspace(site))
      .finally(() => cpSync(site.folder, folder, { recursive: true }))
      .finally(site.close);
    // The stored key becomes one that is plainly made up, and its sign-in links go.
    const hash = createHash("sha256").update(storedKey).digest("base64url");
    await runSql(connection, `update api_keys set hash = '${hash}'; delete from sessions`);
    writeFileSync(join(folder, "database.sql"), dump(url));
    return ids;
  } finally {
    await drop();
  }
}

async function replay(folder: string, calls: Call[]): Promise<unknown[]> {
  const site = await openDump(folder, embeddedDatabase);
  try {
    const answers = [];
    for (const call of calls) answers.push(await answer(site, call));
    return answers;
  } finally {
    await site.close();
  }
}

/** What two replays agree on, which leaves out new ids and times. */
function common(first: unknown, second: unknown): unknown {
  if (isDeepStrictEqual(first, second)) return first;
  if (Array.isArray(first) && Array.isArray(second) && first.length === second.length) {
    const items = first.map((item, index) => common(item, second[index]));
    return items.includes(undefined) ? undefined : items;
  }
  if (!isRecord(first) || !isRecord(second)) return undefined;
  return Object.fromEntries(
    Object.keys(first).map((key) => [key, common(first[key], second[key])]),
  );
}

const release = join(releasesFolder, manifest.version);
if (existsSync(release))
  throw new Error(`${manifest.version} is already recorded. Raise the version in package.json.`);
if (serverDatabase.skip) throw new Error("Set SCORECAST_TEST_DATABASE_URL to a Postgres server.");

const draft = tempFolder();
try {
  const calls = callsOn(await store(draft.path));
  const [first, second] = [await replay(draft.path, calls), await replay(draft.path, calls)];
  const lines = calls.map((call, index) =>
    JSON.stringify({ call, answer: common(first[index], second[index]) }),
  );
  draft.write({ "answers.json": `[\n${lines.join(",\n")}\n]\n` });
  cpSync(draft.path, release, { recursive: true });
} finally {
  draft.remove();
}
copyFileSync(join(schemaFolder, "scorecast.graphql"), join(schemaFolder, "released.graphql"));
console.log(`Recorded ${manifest.version}. Read its answers.json, then commit the folder.`);
