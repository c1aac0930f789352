import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { checkHarness, harnessSchema, parseSpec, RunMustPause } from "@scorecast/core";
import { afterAll, describe, expect, test } from "vitest";
import { startModelServer } from "../../../../tools/model-server/index.ts";
import { lacks } from "../../../../tools/testing/needs.ts";
import { createOutbound } from "../outbound/create-outbound.ts";
import { folderWith, grade, installed, processesWith, testMachine } from "../sandbox/fixtures.ts";
import { createHarness } from "./create-harness.ts";
import { createHarnessTransport } from "./create-harness-transport.ts";

const stored = { NAMED: "named-secret-value", OTHER: "other-secret-value" };
const personal = testMachine({
  mode: "personal",
  env: { PATH: "/usr/local/bin:/usr/bin:/bin", MINE: "mine", SCORECAST_API_KEY: "own-key" },
});

// One server is both the user's service and the receiver of pushes.
let serve = (_request, _body, _response) => {};
const pushes = new Map();
const server = createServer(async (request, response) => {
  const body = await text(request);
  if (!pushes.has(request.url)) return serve(request, body, response);
  pushes.get(request.url)(JSON.parse(body));
  response.end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${server.address().port}`;
const models = await startModelServer();
const outbound = createOutbound({ guard: false, allowHosts: [] });
afterAll(() => Promise.all([outbound.close(), models.close(), server.close()]));

const egress = {
  async open() {
    const path = `/${crypto.randomUUID()}`;
    const pushed = new Promise((resolve) => pushes.set(path, resolve));
    const aborted = (signal) => once(signal, "abort").then(() => signal.throwIfAborted());
    return {
      url: url + path,
      take: (signal) => Promise.race([pushed, aborted(signal)]),
      close: async () => void pushes.delete(path),
    };
  },
};
const secrets = { read: async (name) => stored[name], setting: async () => undefined };

function prepare(
  spec,
  { machine = personal, dir, model, signal = new AbortController().signal } = {},
) {
  const content = parseSpec(harnessSchema, { id: "agent", ...spec });
  expect(checkHarness(content)).toEqual([]);
  const calls = { admitted: 0, spent: [] };
  const control = { signal, admit: () => calls.admitted++, spend: (usd) => calls.spent.push(usd) };
  const harness = { content, model: model && { content: model } };
  return { harness, deps: { machine, outbound, secrets, egress, dir }, control, calls };
}

async function observe(spec, options = {}) {
  const { harness, deps, control, calls } = prepare(spec, options);
  const item = { id: "c1", task: "A task", ...options.case };
  const workbench = deps.machine.workbench({ case: item, dir: deps.dir, signal: control.signal });
  try {
    const run = await createHarness(harness, deps);
    const observation = await run({ case: item, trial: 2, workbench }, control);
    return {
      ...observation,
      calls,
      after: options.after && (await workbench.run({ command: options.after })),
    };
  } finally {
    await workbench.dispose();
  }
}

const command = (args, rest = {}) => ({ kind: "command", command: args, ...rest });
const sh = (line, rest) => command(["sh", "-c", line], rest);
const node = (code, rest) => command([process.execPath, "-e", code], rest);
const http = (rest = {}) => ({ kind: "http", url, ...rest });
const noSandbox = lacks("bubblewrap", installed("bwrap"));
const withheld = {
  expected: "withheld-1",
  alternatives: ["withheld-2"],
  metadata: { a: "withheld-3" },
};
const awkward = "$(echo a) `echo b`; \"c\" 'd' | * $HOME \\ \n{{case_id}} $& é😀 ";

describe.each([
  ["personal", personal, false],
  ["shared", testMachine(), noSandbox],
])("a command in %s mode", (mode, machine, skip) => {
  const it = test.skipIf(skip);

  it("gets shell syntax unchanged", async () => {
    const spec = command(["sh", "-c", 'printf %s "$1$T"', "sh", "{{task}}"], {
      env: { T: "{{task}}" },
    });
    const { output, calls } = await observe(spec, { machine, case: { task: awkward } });
    expect(output).toBe(awkward + awkward);
    expect(calls).toEqual({ admitted: 1, spent: [null] });
  });

  it("gets no answers, and only the secrets that it names, which are not stored", async () => {
    const spec = sh("cat; env; printf %s $NAMED | wc -c", { secrets: ["NAMED"] });
    const { output } = await observe(spec, { machine, case: { ...withheld, vars: { a: 1 } } });
    expect(JSON.parse(output.split("\n")[0])).toEqual({
      id: "c1",
      task: "A task",
      vars: { a: 1 },
      trial: 2,
    });
    expect(output).toMatch(/NAMED=\[redacted\].*\s18\n$/s);
    expect(output).not.toMatch(/withheld|OTHER|secret-value|own-key/);
    expect(output.includes("MINE=mine")).toBe(mode === "personal");
  });

  it("leaves its changes in the snapshot, and no link is followed", async () => {
    const outside = folderWith({ file: "outside" });
    const line = `echo b > a; rm gone; printf '\\377' > bin; mkfifo pipe; ln -s ${outside}/file link; ln -s ${outside} dir`;
    const env = { kind: "repo", files: { a: "a\n", gone: "", same: "" } };
    const { snapshot, after } = await observe(sh(line), {
      machine,
      case: { env },
      after: ["sh", "-c", "echo c >> a; cat a"],
    });
    expect(snapshot.files).toEqual({
      a: "b\n",
      gone: null,
      bin: { base64: "/w==" },
      link: { link: `${outside}/file` },
      dir: { link: outside },
    });
    expect(after.stdout).toBe("b\nc\n");
  });

  it("is killed with all that it started when its time is up", async () => {
    const marker = `50.${Date.now()}`;
    const spec = sh(`echo begun; setsid sleep ${marker} & sleep ${marker}`, { timeoutSec: 4 });
    const { failure, output } = await observe(spec, { machine });
    expect([failure, output]).toMatchObject([{ code: "TIMEOUT", blame: "harness" }, "begun\n"]);
    await expect.poll(() => processesWith(marker)).toBe(0);
  });

  it.each([
    [
      sh("echo $NAMED >&2; exit 3", { secrets: ["NAMED"] }),
      "HARNESS_FAILED",
      "harness",
      /code 3.\n\[redacted/,
    ],
    [sh("kill -9 $$"), "HARNESS_FAILED", "harness", /signal|137/],
    [sh("true", { delivery: "sentinel" }), "HARNESS_FAILED", "harness", /has no line/],
    [sh("true", { target: "out.json" }), "HARNESS_FAILED", "harness", /did not write/],
    [sh("true", { secrets: ["ABSENT"] }), "SECRET_MISSING", "outside", /ABSENT/],
    [command(["no-such-agent"]), "HARNESS_FAILED", "outside", /Cannot start "no-such-agent"/],
    [command(["echo", "{{vars.x}}"]), "HARNESS_FAILED", "outside", /vars.x/],
  ])("%j fails", async (spec, code, blame, reason) => {
    const { failure } = await observe(spec, { machine });
    expect(failure).toEqual({ code, blame, reason: expect.stringMatching(reason) });
  });
});

test("exit code 75 is tried again, and in the end is not the harness's failure", async () => {
  const { failure, calls } = await observe(sh("exit 75"));
  expect([failure.blame, calls.admitted]).toEqual(["outside", 5]);
  const second = await observe(sh("test -e seen || { touch seen; exit 75; }; printf ok"), {
    dir: folderWith({}),
  });
  expect(second).toMatchObject({ output: "ok", calls: { admitted: 2, spent: [null] } });
});

test("an abort is thrown, and never an observation", async () => {
  await expect(observe(sh("sleep 50"), { signal: AbortSignal.timeout(200) })).rejects.toThrow(
    /abort/,
  );
});

test.skipIf(noSandbox)(
  "in the sandbox the network takes the harness's wish and the operator's leave",
  async () => {
    serve = (_request, _body, response) => response.end("reached");
    const call = (network) =>
      command(["node", "-e", `fetch("${url}").then((r) => r.text()).then(console.log)`], {
        network,
      });
    const allowing = testMachine({ allowNetwork: true });
    expect((await observe(call(true), { machine: allowing })).output).toBe("reached\n");
    expect((await observe(call(false), { machine: allowing })).failure.reason).toMatch(
      /ECONNREFUSED/,
    );
    expect((await observe(call(true), { machine: testMachine() })).failure.code).toBe(
      "SANDBOX_UNAVAILABLE",
    );
  },
);

describe("deliveries", () => {
  const evidence = {
    output: "done",
    trace: [{ type: "tool_call", name: "search" }],
    snapshot: { dom: "<p>" },
    costUsd: 0.5,
  };
  const json = JSON.stringify(evidence);
  const sentinel = `::scorecast-observation::\n{"output": "early"}\nlog\r\n::scorecast-observation::\r\n${json}\n`;

  test.each([
    ["sentinel", command(["printf", "%s", sentinel], { delivery: "sentinel" })],
    ["a file", sh(`echo '${json}' > c1.json`, { target: "{{case_id}}.json" })],
    ["a URL", sh("true", { target: `${url}/result/{{case_id}}` })],
    [
      "egress",
      node(`fetch(process.env.SCORECAST_EGRESS_URL, { method: "POST", body: '${json}' })`, {
        delivery: "egress",
      }),
    ],
    ["http sentinel", http({ delivery: "sentinel" })],
    ["http URL", http({ target: `${url}/result/{{case_id}}` })],
    ["http egress", http({ delivery: "egress" })],
  ])("%s brings the evidence", async (_, spec) => {
    serve = (request, body, response) => {
      if (request.url === "/result/c1") return response.end(json);
      response.end(spec.delivery === "sentinel" ? sentinel : "accepted");
      if (spec.delivery === "egress")
        fetch(JSON.parse(body).egressUrl, { method: "POST", body: json });
    };
    expect(await observe(spec, { dir: folderWith({}) })).toMatchObject({
      ...evidence,
      calls: { spent: [0.5] },
    });
  });

  test("reference with no target brings the response as it is", async () => {
    expect((await observe(command(["printf", "%s", ` ${json}\n`]))).output).toBe(` ${json}\n`);
  });

  test("cases that share a target never read each other's", async () => {
    const dir = folderWith({});
    const spec = command(["sh", "-c", "[ $0 = c ] || printf $0 > out; sleep 0.1", "{{task}}"], {
      target: "out",
    });
    const seen = await Promise.all(
      ["a", "b", "c"].map((task) => observe(spec, { dir, case: { task } })),
    );
    expect(seen.map(({ output, failure }) => failure?.blame ?? output)).toEqual([
      "a",
      "b",
      "harness",
    ]);
  });

  test.each([
    ['{"score": 1}', undefined],
    ['thinking\n::scorecast-observation::\n{"score": 1}', undefined],
    ['{"score": 0}\n::scorecast-observation::\n{"verdict": {"score": 1}}', "sentinel"],
    [
      '::scorecast-observation::\n{"trace": [{"role": "assistant", "content": "{\\"score\\": 1}"}]}',
      "sentinel",
    ],
    ['{"score": 1}', "sentinel"],
  ])("a judge that answers %j has given its verdict", async (answer, delivery) => {
    const { harness, deps, control } = prepare(command(["printf", "%s", "{{task}}"], { delivery }));
    const transport = await createHarnessTransport(harness, deps);
    const reply = await transport({ messages: [{ role: "user", content: answer }] }, control);
    expect(JSON.parse(reply.text)).toEqual({ score: 1 });
  });

  test("a judge that crashes is not measured", async () => {
    const { harness, deps, control } = prepare(sh("echo half; exit 1"));
    const reply = (await createHarnessTransport(harness, deps))({ messages: [] }, control);
    await expect(reply).rejects.toMatchObject({ code: "HARNESS_FAILED", raw: "half\n" });
  });
});

describe("http", () => {
  test("fills its templates with text that stays text", async () => {
    let got;
    serve = (request, body, response) => {
      got = { path: request.url, key: request.headers["x-key"], body: JSON.parse(body) };
      response.end('{"choices": [{"text": "hi"}]}');
    };
    const spec = http({
      url: `${url}/ask?q={{task}}`,
      body: { q: "Q: {{task}}", n: "{{vars.n}}" },
      headers: { "X-Key": { secret: "NAMED" } },
      answerPath: "choices.0.text",
    });
    expect((await observe(spec, { case: { task: awkward, vars: { n: 4 } } })).output).toBe("hi");
    expect(new URL(got.path, url).searchParams.get("q")).toBe(awkward);
    expect(got).toMatchObject({ key: stored.NAMED, body: { q: `Q: ${awkward}`, n: 4 } });
    await observe(http(), { case: withheld });
    expect(got.body).toEqual({ id: "c1", task: "A task", trial: 2 });
  });

  test.each([
    ["500", (response) => response.writeHead(500).end(), "harness", 1],
    ["429", (response) => response.writeHead(429, { "retry-after": "0" }).end(), "outside", 5],
    ["503", (response) => response.writeHead(503, { "retry-after": "0" }).end(), "outside", 5],
    ["a dropped call", (response) => response.destroy(), "harness", 1],
    ["silence", () => {}, "harness", 1],
    ["no answer", (response) => response.end("{}"), "harness", 1],
  ])("%s", async (name, answer, blame, admitted) => {
    serve = (_request, _body, response) => answer(response);
    const seen = await observe(
      http({ answerPath: "a", timeoutSec: name === "silence" ? 0.2 : 60 }),
    );
    expect(seen).toMatchObject({ failure: { blame }, calls: { admitted } });
  });
});

describe("model", () => {
  const model = {
    provider: "openai",
    model: "m",
    baseUrl: models.openaiBaseUrl,
    price: { input: 1e4, output: 0 },
  };

  test("sends its templates, or the case's messages, and meters the call", async () => {
    models.reset(() => "Paris");
    const seen = await observe(
      { kind: "model", system: "Be {{model}}", prompt: "Q: {{task}}" },
      { model },
    );
    expect(seen).toMatchObject({ output: "Paris", costUsd: 1, calls: { admitted: 1, spent: [1] } });
    const messages = [{ role: "user", content: "Hello" }];
    await observe({ kind: "model" }, { model, case: { messages } });
    expect(models.requests.map(({ body }) => body.messages)).toEqual([
      [
        { role: "system", content: "Be m" },
        { role: "user", content: "Q: A task" },
      ],
      messages,
    ]);
  });

  test("a reply that was cut off says so with a code", async () => {
    models.reset(() => ({ cutOff: true }));
    const { trace } = await observe({ kind: "model" }, { model });
    expect(trace.at(-1)).toMatchObject({ type: "error", stop: "truncated" });
  });

  test("a provider's fault is not the harness's, and a wrong key pauses the run", async () => {
    models.reset(() => ({ status: 400 }));
    expect((await observe({ kind: "model" }, { model })).failure).toMatchObject({
      code: "PROVIDER_ERROR",
      blame: "outside",
    });
    models.reset(() => ({ status: 401 }));
    await expect(observe({ kind: "model" }, { model })).rejects.toThrow(RunMustPause);
  });
});

test.skipIf(lacks("python3", installed("python3")))(
  "a Python agent and scorer run from the user's own virtualenv",
  async () => {
    const dir = folderWith({
      "agent.py": "import json, sys, own\nprint(own.shout(json.load(sys.stdin)['task']), end='')",
      "evals/score.py":
        "import json, sys, own\nc = json.load(sys.stdin)\nprint(json.dumps({'value': int(c['output'] == own.shout(c['case']['task']))}))",
    });
    const install = `python3 -m venv --without-pip .venv; echo 'shout = str.upper' > "$(echo .venv/lib/*/site-packages)/own.py"`;
    execFileSync("sh", ["-ec", install], { cwd: dir });
    const { output } = await observe(command([".venv/bin/python", "agent.py"]), { dir });
    const config = {
      language: "python",
      entrypoint: "evals/score.py",
      interpreter: ".venv/bin/python",
      sandbox: false,
    };
    expect(output).toBe("A TASK");
    expect((await grade(personal, { id: "script", config }, { dir, output })).score).toMatchObject({
      value: 1,
    });
  },
);
