import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  statfsSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InvalidState } from "@scorecast/core";

/** The major version of the Postgres in PGlite. Its files open under no other. */
export const postgresMajor = "19";

const leastRoom = 1024 * 1024;

/** Makes the folder if it is missing: private to its user, and ignored by git. */
export function createDataFolder(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    const { bavail, bsize, blocks } = statfsSync(dataDir);
    // Some network file systems report no size at all.
    if (blocks > 0 && bavail * bsize < leastRoom) throw new Error("its disk is full");
    const ignore = join(dataDir, ".gitignore");
    if (!existsSync(ignore)) writeFileSync(ignore, "*\n");
  } catch (error) {
    throw new InvalidState(
      `Cannot use ${dataDir} as the data folder (${(error as Error).message}). Set SCORECAST_DATA_DIR to a folder that you can write to, or make room in this one.`,
      { cause: error },
    );
  }
}

/** The folder of Postgres's own files, once it is known that this release can open them. */
export function postgresFolder(dataDir: string): string {
  const folder = join(dataDir, "postgres");
  const versionFile = join(folder, "PG_VERSION");
  // An interrupted first start can leave the file empty.
  const major = existsSync(versionFile) && readFileSync(versionFile, "utf8").trim();
  if (major && major !== postgresMajor) {
    throw new InvalidState(
      `${dataDir} holds a database of Postgres ${major}, and this Scorecast embeds Postgres ${postgresMajor}. Run \`scorecast export\` with the release that wrote it, then \`scorecast import\` with this one in a new data folder.`,
    );
  }
  return folder;
}

/** A new private folder with a short path: a socket's path is cut silently at about 104 bytes. */
export function createSocketFolder(): string {
  const parent = Buffer.byteLength(tmpdir()) <= 60 ? tmpdir() : "/tmp";
  return mkdtempSync(join(parent, "scorecast-"));
}
