import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

export interface TempFolder {
  path: string;
  /** Writes files by their relative paths. An object is written as JSON. */
  write(files: Record<string, string | Uint8Array | object>): void;
  remove(): void;
}

export function tempFolder(files: Parameters<TempFolder["write"]>[0] = {}): TempFolder {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "scorecast-test-")));
  const folder: TempFolder = {
    path,
    write(more) {
      for (const [name, content] of Object.entries(more)) {
        const raw = typeof content === "string" || content instanceof Uint8Array;
        mkdirSync(dirname(join(path, name)), { recursive: true });
        writeFileSync(join(path, name), raw ? content : JSON.stringify(content));
      }
    },
    remove: () => rmSync(path, { recursive: true, force: true }),
  };
  folder.write(files);
  return folder;
}
