import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InvalidState } from "@scorecast/core";
import { createDataFolder } from "@scorecast/store/embedded";

/** 32 random bytes in base64url, made on first use. Commands that start at once get the same. */
export function keptKey(dataDir: string, name: string): string {
  const file = join(dataDir, name);
  if (!existsSync(file)) {
    createDataFolder(dataDir);
    const draft = `${file}.${process.pid}`;
    writeFileSync(draft, `${randomBytes(32).toString("base64url")}\n`, {
      mode: 0o600,
      flush: true,
    });
    try {
      linkSync(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    } finally {
      rmSync(draft);
    }
  }
  const key = readFileSync(file, "utf8").trim();
  if (Buffer.from(key, "base64").length !== 32) {
    throw new InvalidState(`${file} is damaged. Restore it, or delete it to have a new key made.`);
  }
  return key;
}
