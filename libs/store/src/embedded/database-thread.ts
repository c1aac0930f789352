import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type MessagePort, parentPort } from "node:worker_threads";
import { PGlite } from "@electric-sql/pglite";
import { startBridge } from "./bridge.ts";
import type { ThreadOptions } from "./open-embedded.ts";
import { tuneV8 } from "./tune-v8.ts";

const parent = parentPort as MessagePort;
const told = once(parent, "message");

// The thread may have started before its folder is known. This much needs none.
tuneV8();
const code = readFileSync(new URL(import.meta.resolve("@electric-sql/pglite/pglite.wasm")));
const pgliteWasmModule = new WebAssembly.Module(code);
const [{ folder, socket, template }] = (await told) as [ThreadOptions];

// While this file exists, the folder holds only part of a new database and nobody's data.
const unfinished = `${folder}.unfinished`;
if (existsSync(unfinished)) rmSync(folder, { recursive: true, force: true });
const isNew = !existsSync(join(folder, "PG_VERSION"));
if (!existsSync(folder)) writeFileSync(unfinished, "");

class RawPGlite extends PGlite {
  // It would read Postgres's types at each start, for a client that the bridge does not use.
  override async _initArrayTypes() {}
}

const settings = ["shared_buffers=32MB", "work_mem=16MB", "wal_init_zero=off"];
const database = new RawPGlite({
  dataDir: folder,
  pgliteWasmModule,
  startParams: [...PGlite.defaultStartParams, ...settings.flatMap((setting) => ["-c", setting])],
  ...(isNew && template && { loadDataDir: new Blob([readFileSync(template)]) }),
});
await database.waitReady;
rmSync(unfinished, { force: true });

const stopBridge = await startBridge((request) => {
  const parts: Buffer[] = [];
  // Without syncToFs this has finished when it returns. The bytes are a view of Postgres's memory.
  void database.execProtocolRawStream(request, {
    syncToFs: false,
    onRawData(bytes) {
      const part = Buffer.from(bytes);
      parts.push(part);
      const panic = part.indexOf("SPANIC\0VPANIC\0");
      if (panic < 0) return;
      // A server would end here. PGlite goes on, with its state broken, and may never answer.
      parent.postMessage(/\0M([^\0]*)/.exec(part.toString("utf8", panic))?.[1] ?? "a panic");
      process.exit(1);
    },
  });
  return Buffer.concat(parts);
}, socket);

parent.once("message", async () => {
  stopBridge();
  await database.close();
  // In a worker thread this ends only the thread, which Postgres's timers would keep alive.
  process.exit(0);
});
parent.postMessage("ready");
