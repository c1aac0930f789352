import { spawnSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { serverDatabase } from "../../tools/testing/databases.ts";
import { lacks, lacksReferenceData, referenceData } from "../../tools/testing/needs.ts";
import { createInstallation } from "../support/installation.ts";
import { embeddedProject } from "./project.ts";

const noSandbox = lacks("bubblewrap", spawnSync("bwrap", ["--version"]).status === 0);

describe.skipIf(serverDatabase.skip || noSandbox)("a shared server and a second worker", () => {
  const env = {};
  const project = embeddedProject(env);
  let installation: Awaited<ReturnType<typeof createInstallation>>;
  beforeAll(async () => {
    installation = await createInstallation(serverDatabase);
    const [{ api }] = await Promise.all([
      installation.serve(["--allow-network"]),
      // With nothing on its PATH, this one has no sandbox.
      installation.worker(["--runtime", "bare"], { PATH: installation.folder.path }),
    ]);
    Object.assign(env, { SCORECAST_URL: api.url, SCORECAST_API_KEY: api.key });
  });
  afterAll(() => installation.close());

  /** Runs a command on an eval file. A case's outcomes are its scores' codes, else their values. */
  async function scored(spec, ...command) {
    project.write({ "eval.json": JSON.stringify(spec) });
    const result = await project.cli(...command, "eval.json", "--json", "--cases", "cases.jsonl");
    const { id } = result.json;
    const cases = await project.readLines("cases.jsonl");
    const outcomes = cases.map(({ scores }) => scores.map(({ code, value }) => code ?? value));
    return { code: result.code, id, outcomes };
  }

  test("egress brings the output, and each harness judge runs on its runtime", async () => {
    const task = "$(id) `id`; 'a' \"b\" > c";
    const push = `fetch(process.env.SCORECAST_EGRESS_URL, { method: "POST", body: JSON.stringify({ output: process.argv[1] }) })`;
    const judge = (id, runtime) => ({ id, kind: "harness", harness: "yes", rubric: "?", runtime });
    const command = ["node", "-e", push, "{{task}}"];
    const spec = {
      datasets: [{ id: "pushed", cases: [{ task, expected: task }] }],
      harnesses: [
        { id: "pusher", kind: "command", delivery: "egress", network: true, command },
        { id: "yes", kind: "command", command: ["echo", '{"score": 1, "reason": "Yes."}'] },
      ],
      judges: [judge("inherited"), judge("own", "bare"), judge("unknown", "nowhere")],
      run: { graders: [{ id: "answer-match" }] },
    };
    expect(await scored(spec, "run")).toMatchObject({
      code: 3,
      outcomes: [[1, 1, "SANDBOX_UNAVAILABLE", "RUNTIME_NOT_FOUND"]],
    });
  });

  test("a runaway script costs one score, and the run goes on", async () => {
    const code = `import json, sys
if json.load(sys.stdin)["output"] == "flood":
    for _ in range(999): print("x" * 99999)
print('{"value": 1}')`;
    project.write({ "outputs.csv": "task,output\na,flood\nb,calm\n" });
    const graders = [{ id: "script", config: { language: "python", code } }];
    const datasets = [{ id: "runaway", file: "outputs.csv" }];
    const ran = await scored({ datasets, run: { graders, concurrency: 1 } }, "run");
    expect(ran).toMatchObject({ code: 0, outcomes: [["SCRIPT_FAILED"], [1]] });

    const bare = await scored({ run: { graders, runtime: "bare" } }, "rescore", ran.id);
    expect(bare.outcomes).toEqual([["SANDBOX_UNAVAILABLE"], ["SANDBOX_UNAVAILABLE"]]);
  });

  test("a worker with no sandbox runs graders' code once it has --trust-code", async () => {
    const flags = ["--runtime", "trusting", "--trust-code"];
    await installation.worker(flags, { PATH: installation.folder.path });
    project.write({ "outputs.csv": "task,output\na,b\n" });
    const graders = [{ id: "command", config: { command: [process.execPath, "-e", ""] } }];
    const datasets = [{ id: "trusted", file: "outputs.csv" }];
    const ran = await scored({ datasets, run: { graders, runtime: "trusting" } }, "run");
    expect(ran.outcomes).toEqual([[1]]);
  });

  test("a re-score finds the folder as the agent left it, with its links and modes", async () => {
    const files = { "run.sh": "echo ran", "off.sh": "#!/bin/sh", kept: "kept", gone: "" };
    const work = "chmod +x run.sh; chmod -x off.sh; ln -s kept link; rm gone";
    const checks = ["./run.sh", "test ! -x off.sh", "test -L link && cat link", "test ! -e gone"];
    const spec = {
      datasets: [{ id: "folder", cases: [{ task: "Tidy up.", env: { kind: "repo", files } }] }],
      harnesses: [{ id: "tidier", kind: "command", command: ["sh", "-c", work] }],
      run: {
        graders: checks.map((command, n) => ({
          id: "command",
          name: `c${n}`,
          config: { command },
        })),
      },
    };
    const ran = await scored(spec, "run", "--local-harness");
    expect(ran.outcomes).toEqual([[1, 1, 1, 1]]);
    expect((await scored(spec, "rescore", ran.id)).outcomes).toEqual(ran.outcomes);
  });

  test.skipIf(lacksReferenceData())("tau-bench's conversations hold 1,164 tool calls", async () => {
    const file = referenceData("tau-bench/gpt-4o-airline.json");
    const spec = {
      datasets: [{ id: "tau", file, fields: { id: "task_id", task: "info.task.instruction" } }],
      run: { outputs: { fields: { trace: "traj" } }, graders: [{ id: "steps" }] },
    };
    const { outcomes } = await scored(spec, "run");
    expect(outcomes.flat().reduce((sum, calls) => sum + calls)).toBe(1164);
  });
});
