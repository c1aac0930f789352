import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, test } from "vitest";
import { servedProject } from "./project.ts";

const project = servedProject();

const answers = "id,question,expected,output\na,1+1?,2,2\nb,2+2?,4,<5>\n";
const scored = (name, gate = "") => `datasets:
  - { id: ${name}, file: answers.csv }
run:
  name: ${name}
  graders:
    - id: answer-match
${gate}`;

test("init writes a file that is valid and runs, and never overwrites one", async () => {
  expect((await project.cli("init")).code).toBe(0);
  expect((await project.cli("validate", "eval.yaml")).code).toBe(0);
  expect(await project.registered("DATASET", "starter")).toBe(false);
  const { code, stdout, stderr } = await project.cli("run", "eval.yaml");
  expect(code).toBe(0);
  expect(stdout).toContain("Pass rate 75% (95% interval 30.1% to 95.4%): 3 passed, 1 failed");
  expect(stderr).toMatch(/\/scorecard\?id=[\w-]+&token=\S+/);
  expect((await project.cli("init")).code).toBe(2);
});

test.each([
  ["an unknown key", "graders:", "gradres:", /wrong.yaml:5: .*graders/],
  ["an unknown grader", "answer-match", "answer-mach", /wrong.yaml:6: .*answer-match/],
  ["a missing table", "answers.csv", "absent.csv", /wrong.yaml:2: .*absent.csv/],
  ["an unknown harness", "name: wrong", "harness: ghost", /wrong.yaml:4: .*ghost/],
])("%s exits 2, names the line, and registers nothing", async (_, right, wrong, message) => {
  project.write({ "answers.csv": answers, "wrong.yaml": scored("wrong").replace(right, wrong) });
  for (const command of ["run", "validate"]) {
    const { code, stdout, stderr } = await project.cli(command, "wrong.yaml");
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(message);
  }
  expect(await project.registered("DATASET", "wrong")).toBe(false);
});

test("validate --json gives each problem and warning its path and line", async () => {
  const validate = async (promptTemplate) => {
    project.write({ "r.yaml": `rubrics:\n  - id: r\n    promptTemplate: "${promptTemplate}"` });
    return (await project.cli("validate", "r.yaml", "--json")).json;
  };
  const found = (words) => [
    { path: "rubrics[0].promptTemplate", line: 3, message: expect.stringContaining(words) },
  ];
  expect(await validate("{task}")).toEqual({ valid: false, issues: found("Add"), warnings: [] });
  expect(await validate("{tsak} {verdict_instruction}")).toEqual({
    valid: true,
    issues: [],
    warnings: found("{tsak}"),
  });
});

test("a failed gate exits 1, and the reports are still written", async () => {
  project.write({
    "answers.csv": answers,
    "gated.yaml": scored("gated", "gate: { minPassRate: 0.9 }"),
  });
  const reports = ["--junit", "r.xml", "--markdown", "r.md", "--save", "r.json"];
  const { code, stdout } = await project.cli("run", "gated.yaml", ...reports);
  expect(code).toBe(1);
  expect(stdout).toContain("Gate failed");
  expect(await project.read("r.xml")).toMatch(/name="b".*<failure[\s\S]*&lt;5&gt;/);
  expect(await project.read("r.md")).toContain("| **answer-match** | 50% |");
  expect((await project.cli("compare", "r.json", "r.json")).stdout).toContain(
    "2 of 2 cases compared",
  );
});

test.each(["first.json", "no-such-name"])(
  "the missing baseline %s exits 2, unless it is allowed",
  async (baseline) => {
    project.write({ "answers.csv": answers, "based.yaml": scored("based") });
    const args = ["run", "based.yaml", "--baseline", baseline];
    expect(await project.cli(...args)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(baseline),
    });
    expect((await project.cli(...args, "--allow-missing-baseline")).code).toBe(0);
  },
);

test.each([
  [["run"], /missing required argument/],
  [["run", "absent.yaml"], /no such file/],
  [["run", "answers.csv", "--limit", "0"], /whole number/],
  [["run", "answers.csv", "--cases", "answers.csv"], /this run reads that file/],
  [["run", "answers.csv", "--baseline", "answers.csv"], /not a saved scorecard/],
  [["show", "nothing"], /no scorecard "nothing"/],
  [["lsit"], /Did you mean list/],
])("%j exits 2", async (args, message) => {
  project.write({ "answers.csv": answers });
  expect(await project.cli(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
});

test("list is newest first; show and watch repeat a scorecard; delete removes it", async () => {
  project.write({ "answers.csv": answers });
  const older = (await project.cli("run", "answers.csv", "--json")).json;
  const newer = (await project.cli("run", "answers.csv", "--json", "--name", "newer")).json;
  expect((await project.cli("list", "--json")).json.slice(0, 2)).toEqual([newer, older]);
  for (const command of ["show", "watch"])
    expect((await project.cli(command, newer.id, "--json")).json).toEqual(newer);
  await project.cli("delete", newer.id);
  expect((await project.cli("list", "--limit", "1")).stdout).toContain(older.id);
});

test("slices --by splits a scorecard by a column, and a wrong field exits 2", async () => {
  project.write({
    "topics.csv": "question,expected,output,topic\na,1,1,tax\nb,2,x,tax\nc,3,3,law\n",
  });
  const { id } = (await project.cli("run", "topics.csv", "--json")).json;
  const slices = (...flags) => project.cli("slices", id, ...flags);
  expect((await slices("--by", "metadata.topic", "--json")).json).toMatchObject([
    { value: "tax", cases: 2, verdicts: { pass: 1, fail: 1 } },
    { value: "law", cases: 1, verdicts: { pass: 1, fail: 0 } },
  ]);
  expect((await slices("--by", "metadata.topic")).stdout).toMatch(
    /tax \(2 cases\) +Pass rate +50%/,
  );
  expect((await slices()).stdout).toContain("Give --by one of: metadata.topic.");
  expect(await slices("--by", "topic")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"metadata.topic"'),
  });
});

test("apply gives an edit the next version, and a tag moves only from where it is expected", async () => {
  for (const [text, version] of [
    ["Fair.", "1.0.0"],
    ["Fair.", "1.0.0"],
    ["Strict.", "1.1.0"],
  ]) {
    project.write({ "rubric.yaml": `rubrics: [{ id: tone, text: ${text} }]` });
    expect((await project.cli("apply", "rubric.yaml")).stdout).toContain(`tone@${version}`);
  }
  await project.cli("tag", "rubric", "tone@1", "live");
  expect((await project.cli("tag", "rubric", "tone", "live", "--expect", "1.1.0")).code).toBe(2);
  const moved = await project.cli("tag", "rubric", "tone", "live", "--expect", "1.0.0");
  expect(moved.stdout).toBe("live is now on tone@1.1.0 (it was on 1.0.0).\n");
});

test("a run takes its flags and the git commit, and list finds it by name and status", async () => {
  project.write({ "repo/latin.csv": Buffer.from("question,expected,output\nq,é,é\n", "latin1") });
  const git = (line) =>
    execFileSync("git", line.split(" "), { cwd: join(project.dir, "repo"), encoding: "utf8" });
  git("init -q -b trunk");
  git("-c user.name=test -c user.email=test@example.com commit -q --allow-empty -m first");
  const flags = ["--encoding", "windows-1252", "--concurrency", "2", "--json"];
  const { json } = await project.cli("run", "repo/latin.csv", ...flags);
  expect(json).toMatchObject({
    metadata: { commit: git("rev-parse HEAD").trim(), branch: "trunk" },
    plan: { concurrency: 2 },
    verdicts: { pass: 1 },
  });
  const listed = async (status) =>
    (await project.cli("list", "--search", "latin", "--status", status, "--json")).json;
  expect(await listed("completed")).toMatchObject([{ id: json.id }]);
  expect(await listed("paused")).toEqual([]);
});

test("a key has its role until it is revoked", async () => {
  const { key, secret } = (await project.cli("key", "create", "wall", "--role", "viewer", "--json"))
    .json;
  const viewer = project.with({ env: { SCORECAST_API_KEY: secret } });
  expect((await viewer.cli("workspace", "show", "--json")).json.role).toBe("VIEWER");
  expect((await viewer.cli("key", "create", "mine")).code).toBe(2);
  await project.cli("key", "revoke", key.id);
  expect(await viewer.cli("list")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("SCORECAST_API_KEY"),
  });
});

test("a secret is read from standard input, and reaches a harness that names it", async () => {
  await project.with({ input: "hunter2\r\n" }).cli("secret", "set", "WORD");
  const listed = await project.cli("secret", "list", "--json");
  expect(listed.json).toMatchObject([{ name: "WORD" }]);
  expect(listed.stdout).not.toContain("hunter2");
  project.write({
    "secret.json": {
      datasets: [{ id: "length", cases: [{ task: "How long?", expected: "7" }] }],
      harnesses: [
        {
          id: "count",
          kind: "command",
          command: ["node", "-p", "process.env.WORD.length"],
          secrets: ["WORD"],
        },
      ],
      run: { graders: [{ id: "answer-match" }] },
    },
  });
  expect((await project.cli("run", "secret.json", "--json")).json.verdicts.pass).toBe(1);
});

test("--local-harness runs the harness with this command's environment", async () => {
  const cases = ["1", "2", "3"].map((n) => ({ task: n, expected: `here ${n}` }));
  project.write({
    "agent.js":
      'if (process.argv[2] === "2") process.exit(1); console.log(process.env.PLACE, process.argv[2]);',
    "local.json": {
      datasets: [{ id: "local", cases: [...cases, { task: "past the limit" }] }],
      harnesses: [{ id: "local", kind: "command", command: ["node", "agent.js", "{{task}}"] }],
      run: { graders: [{ id: "answer-match" }, { id: "steps" }], trials: 2 },
    },
  });
  const runner = project.with({ env: { PLACE: "here" } });
  const { code, json } = await runner.cli(
    "run",
    "local.json",
    "--local-harness",
    "--limit",
    "3",
    "--json",
  );
  expect(json.verdicts).toMatchObject({ pass: 4, fail: 2 });
  // It gave no trace, which must not arrive as a trace of no steps.
  expect([code, json.measuredNothing]).toEqual([3, ["steps"]]);
});

test("--local-harness is warned about as any other", async () => {
  project.write({
    "unsent.json": {
      datasets: [{ id: "unsent", cases: [{ task: "1", expected: "1" }] }],
      harnesses: [{ id: "unsent", kind: "command", command: ["echo", "{{task}}{{context}}"] }],
      run: { graders: [{ id: "answer-match" }] },
    },
  });
  for (const flags of [["--dry-run"], []]) {
    const { json } = await project.cli("run", "unsent.json", "--local-harness", "--json", ...flags);
    expect(json.warnings).toEqual([expect.stringContaining("No case has context")]);
  }
});

test("mcp passes an MCP client's calls on to the server", async () => {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport(project.command("mcp")));
  try {
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toContain("create_judge");
    const listed = await client.callTool({ name: "list_rubrics", arguments: {} });
    expect(JSON.stringify(listed.content)).toContain("faithful");
  } finally {
    await client.close();
  }
});

test("assertions that cannot be checked fail the gate, and every report says why", async () => {
  const file = (graders) => `datasets: [{ id: imported, file: tests.csv }]
run:
  name: imported
  outputs: { file: outputs.csv }
  ${graders}: [{ id: answer-match, name: polite, config: { mode: contains, expect: please } }]
gate: { minPassRate: 1 }`;
  project.write({
    "tests.csv": "question,__expected\nq1,contains:please\nq2,is-sql\nq3,javascript:false\n",
    "outputs.csv": "case,output\n1,please\n2,please\n3,please\n",
    "added.yaml": file("addGraders"),
    "replaced.yaml": file("graders"),
  });
  const reports = ["--junit", "i.xml", "--markdown", "i.md"];
  const { code, json } = await project.cli("run", "added.yaml", "--json", ...reports);
  expect(code).not.toBe(0);
  expect(json).toMatchObject({ verdicts: { pass: 1, undecided: 2 }, gate: { passed: false } });
  const shown = await project.cli("show", "imported");
  const texts = [
    json.warnings.join(),
    shown.stdout,
    await project.read("i.xml"),
    await project.read("i.md"),
  ];
  for (const text of texts) expect(text).toContain("An imported check cannot be made on 2 cases");
  expect((await project.cli("validate", "replaced.yaml")).stderr).toContain(
    "replaces the checks that 3 cases brought",
  );
});
