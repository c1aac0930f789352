import { createHash, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const root = join(import.meta.dirname, "../..");

/** Changes whenever a freshly migrated database would. */
export async function schemaHash(): Promise<string> {
  const migrations = (await readdir(join(root, "migrations"))).sort();
  const files = [
    ...migrations.map((name) => `migrations/${name}`),
    "node_modules/@electric-sql/pglite/package.json",
    "node_modules/graphile-worker/package.json",
  ];
  const hash = createHash("sha256");
  for (const file of files) hash.update(await readFile(join(root, file)));
  return hash.digest("hex").slice(0, 16);
}

/** The path of an archive of a migrated embedded database. It is made once for each schema. */
export async function databaseTemplate(): Promise<string> {
  const path = join(root, "node_modules/.cache/scorecast", `database-${await schemaHash()}.tgz`);
  if (existsSync(path)) return path;
  const draft = `${path}.${randomUUID()}`;
  await mkdir(dirname(path), { recursive: true });
  await writeFile(draft, await archiveMigrated());
  await rename(draft, path);
  return path;
}

async function archiveMigrated(): Promise<Buffer> {
  const { PGlite } = await import("@electric-sql/pglite");
  const { openDatabase } = await import("../../libs/store/src/open-database.ts");
  const { openEmbedded } = await import("../../libs/store/src/embedded/open-embedded.ts");
  const dataDir = await mkdtemp(join(tmpdir(), "scorecast-template-"));
  try {
    const embedded = await openEmbedded(dataDir);
    await openDatabase(embedded.connection)
      .then((database) => database.close())
      .finally(embedded.close);
    const database = await PGlite.create(join(dataDir, "postgres"));
    const archive = await database.dumpDataDir("gzip");
    await database.close();
    return Buffer.from(await archive.arrayBuffer());
  } finally {
    await rm(dataDir, { recursive: true, force: true });
  }
}
