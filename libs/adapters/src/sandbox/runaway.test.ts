import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:net";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { lacks } from "../../../../tools/testing/needs.ts";
import { caps } from "./caps.ts";
import { folderWith, grade, installed, processesWith, testMachine } from "./fixtures.ts";

describe.skipIf(lacks("bubblewrap", installed("bwrap")))("the sandbox", () => {
  // Readable by everyone, so that only the sandbox keeps a script out.
  const data = folderWith({ "secret.key": "kept in the data folder" });
  chmodSync(data, 0o755);
  const env = { PATH: "/usr/local/bin:/usr/bin:/bin", OPENAI_API_KEY: "kept in the environment" };
  const machine = testMachine({ env, hiddenDirs: [data] });
  const python = (code, timeoutSec = 60, options = {}) =>
    grade(machine, { id: "script", config: { language: "python", code, timeoutSec } }, options);
  const marker = `runaway-${crypto.randomUUID()}`;
  const named = (code) =>
    `import os, sys\nos.execv(sys.executable, ["python3", "-c", ${JSON.stringify(code)}, "${marker}"])`;

  // If a cap is not in force this fails, and nothing below runs.
  beforeAll(async () => {
    const { score } = await python(`
import json, os, resource as r
limits = [r.getrlimit(x)[1] for x in (r.RLIMIT_NPROC, r.RLIMIT_DATA, r.RLIMIT_FSIZE)]
print(json.dumps({"value": os.getuid(), "reason": json.dumps(limits)}))`);
    expect(score).toMatchObject({ status: "MEASURED" });
    expect(score.value).not.toBe(0);
    expect(JSON.parse(score.reason)).toEqual([caps.processes, caps.memoryBytes, caps.fileBytes]);
  });

  test("lets a script write only to its folder and /tmp", async () => {
    const { score } = await python(`
import json, os
places = ["/", "/usr", "/etc", "/dev", "/scorecast", "/case", "/tmp"]
print(json.dumps({"value": 1, "reason": " ".join(p for p in places if os.access(p, os.W_OK))}))`);
    expect(score.reason).toBe("/case /tmp");
  });

  // Each runaway has a bound of its own, well past the cap, in case the cap should fail.
  test.each([
    ["loops for ever", "import os\nos.setsid()\nwhile True: pass", 1, "TIMEOUT", /more than 1 s/],
    [
      "forks without end",
      "import os, time\nfor _ in range(600):\n  if os.fork() == 0:\n    os.setsid(); time.sleep(50); os._exit(0)",
      60,
      "SCRIPT_FAILED",
      /BlockingIOError/,
    ],
    ["eats memory", "a = [bytes(2**28) for _ in range(12)]", 60, "SCRIPT_FAILED", /MemoryError/],
    [
      "eats memory through shared mappings",
      "import mmap, time\nm = mmap.mmap(-1, 2400 * 2**20)\nfor i in range(0, len(m), 4096): m[i] = 1\ntime.sleep(20)",
      100,
      "SCRIPT_FAILED",
      /more than 2048 MiB of memory/,
    ],
    ["floods its output", "for _ in range(999): print('x' * 99999)", 60, "SCRIPT_FAILED", /8 MiB/],
    ["writes a huge file", "open('f', 'w').truncate(2**29)", 60, "SCRIPT_FAILED", /too large/],
    ["reads the data folder", `open("${data}/secret.key")`, 60, "SCRIPT_FAILED", /FileNotFound/],
    [
      "reads the environment",
      "import os\nos.environ['OPENAI_API_KEY']",
      60,
      "SCRIPT_FAILED",
      /KeyError/,
    ],
  ])(
    "a script that %s gives one error, and leaves no process",
    async (_, code, sec, error, reason) => {
      const { scores, detail } = await python(named(code), sec);
      expect(scores).toEqual([
        { metric: "script", status: "ERROR", code: error, reason: expect.stringMatching(reason) },
      ]);
      expect(detail?.raw?.length ?? 0).toBeLessThan(50_000);
      await expect.poll(() => processesWith(marker), { timeout: 10_000 }).toBe(0);
    },
  );

  test("a script that fills its folder with many files is stopped", async () => {
    // Lowered, to spare the disk.
    const { folderBytes } = caps;
    Object.assign(caps, { folderBytes: 2 ** 20 });
    onTestFinished(() => void Object.assign(caps, { folderBytes }));
    const { score } = await python(
      "import os, time\nfor n in range(8): open(str(n), 'wb').write(os.urandom(2**18))\ntime.sleep(20)",
    );
    expect(score).toMatchObject({
      code: "SCRIPT_FAILED",
      reason: "The script filled its folder past 1 MiB, and was stopped.",
    });
  });

  test("a script cannot call a server on this machine", async () => {
    let connections = 0;
    const server = createServer((socket) => socket.destroy(void connections++));
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = server.address();
    const { score } = await python(
      `import socket\nsocket.create_connection(("127.0.0.1", ${port}))`,
    );
    server.close();
    expect(score).toMatchObject({
      code: "SCRIPT_FAILED",
      reason: expect.stringMatching(/refused/),
    });
    expect(connections).toBe(0);
  });

  test("an abort kills the script and gives no score", async () => {
    const aborter = new AbortController();
    const running = python(named("import time\ntime.sleep(50)"), 60, { signal: aborter.signal });
    await expect.poll(() => processesWith(marker), { timeout: 30_000 }).toBe(1);
    aborter.abort(new Error("cancelled"));
    await expect(running).rejects.toThrow("cancelled");
    await expect.poll(() => processesWith(marker)).toBe(0);
  });
});
