import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { lacks, lacksReferenceData, referenceData } from "../../../../tools/testing/needs.ts";
import { folderWith, grade, installed, testMachine } from "./fixtures.ts";
import { imageSource } from "./images.ts";
import { hashGraderFile } from "./run-script.ts";

const shared = testMachine();
const personal = testMachine({ mode: "personal" });
const script = (config) => ({ id: "script", name: "own", config });
const repo = (files, setup) => ({ env: { kind: "repo", files, setup } });
const noSandbox = lacks("bubblewrap", installed("bwrap"));

describe.skipIf(noSandbox)("script", () => {
  test.each([
    [
      "python",
      'import json, sys\nc = json.load(open(sys.argv[1]))\nassert c == json.load(sys.stdin)\nprint("{log}")\nprint(json.dumps({"value": len(c["output"]), "reason": c["case"]["expected"]}, indent=2))',
    ],
    [
      "node",
      "const c = require(process.argv[2]); console.log(JSON.stringify({value: c.output.length, reason: c.case.expected}))",
    ],
    [
      "node",
      'import { json } from "node:stream/consumers";\ninterface C { output: string; case: any }\nconst c = (await json(process.stdin)) as C;\nconsole.log(JSON.stringify({value: c.output.length, reason: c.case.expected}))',
    ],
  ])("%s gets the whole context", async (language, code) => {
    const given = { output: "héé", case: { expected: "ü" } };
    const { scores } = await grade(shared, script({ language, code }), given);
    expect(scores).toEqual([{ metric: "own", status: "MEASURED", value: 3, reason: "ü" }]);
  });

  test("names its scores under its own name, with its own first", async () => {
    const printed = [
      { metric: "judge:x", value: 2, label: "gold" },
      { value: 1, pass: true },
    ];
    const code = `console.log(JSON.stringify(${JSON.stringify(printed)}))`;
    const { scores } = await grade(shared, script({ language: "node", code }));
    expect(scores).toMatchObject([
      { metric: "own", pass: true },
      { metric: "own:judge:x", label: "gold" },
    ]);
  });

  test.each([
    ['print("[]")', /cannot be empty/],
    ['print(\'{"value": "1"}\')', /score.value/],
    ["print('{\"value\": 1}')\nprint('{\"value\": NaN}')", /no valid JSON/],
    ['print(\'[{"value": 1}, {"value": 0}]\')', /share a name/],
    ['print(\'{"value": 1}\')\nraise Exception("boom")', /code 1.*boom/s],
  ])("%s is one error", async (code, reason) => {
    const { scores } = await grade(shared, script({ language: "python", code }));
    expect(scores).toMatchObject([
      { metric: "own", code: "SCRIPT_FAILED", reason: expect.stringMatching(reason) },
    ]);
  });

  test("runs a TypeScript entrypoint in the case's folder, with its imports", async () => {
    const files = {
      "g/score.ts":
        'import { n } from "./n.mjs";\nconst value: number = n;\nconsole.log(JSON.stringify({ value }));',
      "g/n.mjs": "export const n = 7;",
    };
    const spec = script({ language: "node", entrypoint: "g/score.ts" });
    expect((await grade(shared, spec, { case: repo(files) })).score).toMatchObject({ value: 7 });
  });

  test("a file beside the eval file is pinned by its hash, and only personal mode reads it", async () => {
    const dir = folderWith({ "score.py": "print('{\"value\": 1}')" });
    const given = { dir, fileHashes: { "score.py": await hashGraderFile(dir, "score.py") } };
    const spec = script({ language: "python", entrypoint: "score.py", sandbox: true });
    expect((await grade(personal, spec, given)).score).toMatchObject({ value: 1 });
    const unconfined = script({ ...spec.config, sandbox: false });
    expect((await grade(shared, unconfined, given)).score.reason).toMatch(/No such file/);
    writeFileSync(join(dir, "score.py"), "print('{\"value\": 0}')");
    expect((await grade(personal, spec, given)).score.reason).toMatch(/has changed since/);
  });
});

describe.skipIf(noSandbox)("commands", () => {
  const scoreOf = async (id, config, given) => (await grade(shared, { id, config }, given)).score;

  test("tests-pass rebuilds the folder from files, setup and snapshot, then lays down the tests", async () => {
    const check = 'test "$(cat a built)" = newbuilt && test ! -e gone';
    const config = { command: ["sh", "t.sh"], files: { "t.sh": check } };
    const item = repo({ a: "old", gone: "" }, ["sh", "-c", "printf built > built"]);
    const fixed = { files: { a: "new", gone: null } };
    const cheating = { files: { "t.sh": "exit 0" } };
    expect(await scoreOf("tests-pass", config, { case: item, restore: fixed })).toMatchObject({
      pass: true,
    });
    expect(await scoreOf("tests-pass", config, { case: item, restore: cheating })).toMatchObject({
      pass: false,
    });
  });

  test("no file is written outside the folder, by path or by link", async () => {
    const outside = folderWith({ kept: "kept" });
    const setup = ["sh", "-c", `ln -s ${outside} dir && ln -s ${outside}/kept file`];
    const config = {
      command: "cat dir/kept file",
      files: { "dir/kept": "a", file: "b" },
      pattern: "^ab$",
    };
    expect(await scoreOf("command", config, { case: repo({}, setup) })).toMatchObject({
      pass: true,
    });
    const restore = { files: { dir: { link: outside }, file: { link: `${outside}/kept` } } };
    expect(await scoreOf("command", config, { restore })).toMatchObject({ pass: true });
    const escaping = repo({ [`..${outside}/kept`]: "x" });
    expect((await scoreOf("command", config, { case: escaping })).reason).toMatch(/leads out/);
    expect(readFileSync(join(outside, "kept"), "utf8")).toBe("kept");
  });

  test.each([
    ["tests-pass", { command: "sleep 9", timeoutSec: 0.3 }, { pass: false }],
    ["tests-pass", { command: ["no-such-runner"] }, { code: "SCRIPT_FAILED" }],
    ["tests-pass", { command: "no-such-runner" }, { code: "SCRIPT_FAILED" }],
    ["tests-pass", { command: "python3 -S -m pytest" }, { code: "SCRIPT_FAILED" }],
    ["tests-pass", { command: "python3 -S -m solution" }, { pass: false }],
    ["command", { command: "grep -q 0.7" }, { pass: true }],
    ["command", { command: "getent hosts localhost" }, { pass: true }],
    ["command", { command: "exit 3" }, { pass: false }],
    ["command", { command: "exit 3", exitCode: 3 }, { pass: true }],
    ["command", { command: "cat", pattern: "^x" }, { pass: false }],
    ["command", { command: "sleep 9", timeoutSec: 0.3 }, { code: "TIMEOUT" }],
    ["script-score", { command: "cat", threshold: 0.75 }, { value: 0.75, pass: true }],
    ["script-score", { command: "cat", threshold: 0.8 }, { value: 0.75, pass: false }],
    ["script-score", { command: "echo 3/4" }, { code: "SCRIPT_FAILED" }],
    ["script-score", { command: "true" }, { code: "SCRIPT_FAILED" }],
  ])("%s %j", async (id, config, score) => {
    expect(await scoreOf(id, config, { output: "log\nscore: 0.75\n" })).toMatchObject(score);
  });

  test("sandbox: false gives tests the user's own files, in personal mode only", async () => {
    const command = ["test", "-e", folderWith({})];
    const passes = async (machine, sandbox) =>
      (await grade(machine, { id: "tests-pass", config: { command, sandbox } })).score.pass;
    expect(await passes(personal, false)).toBe(true);
    expect(await passes(personal, true)).toBe(false);
    expect(await passes(shared, false)).toBe(false);
  });

  test("a failed setup is an error, not a fail", async () => {
    const score = await scoreOf("tests-pass", { command: "true" }, { case: repo({}, ["false"]) });
    expect(score).toMatchObject({ status: "ERROR", reason: expect.stringMatching(/setup/) });
  });

  test("swe-bench needs both groups of tests to pass", async () => {
    const test = (name, check) =>
      `import unittest, m\nclass T(unittest.TestCase):\n    def test_${name}(self): assert ${check}\n`;
    const added = test("new", "m.f(2) == 4").replace(/^(?=.)/gm, "+");
    const config = {
      testPatch: `--- /dev/null\n+++ b/new.py\n@@ -0,0 +1,3 @@\n${added}`,
      failToPass: ["new.T.test_new"],
      passToPass: ["old.T.test_old"],
      command: ["python3", "-m", "unittest"],
    };
    const item = repo({ "m.py": "f = lambda x: x", "old.py": test("old", "m.f(0) == 0") });
    const withFiles = (files) => scoreOf("swe-bench", config, { case: item, restore: { files } });
    expect(await withFiles({ "m.py": "f = lambda x: 2 * x" })).toMatchObject({ pass: true });
    expect((await withFiles({ "new.py": test("new", "True") })).reason).toMatch(/failToPass/);
    expect((await withFiles({ "m.py": "f = lambda x: 4" })).reason).toMatch(/passToPass/);
  });

  test.skipIf(lacksReferenceData())(
    "HumanEval: 164 canonical solutions pass, and no empty one",
    { timeout: 400_000 },
    async () => {
      const text = gunzipSync(
        readFileSync(referenceData("humaneval", "HumanEval.jsonl.gz")),
      ).toString();
      const rows = text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
      const values = async (body) => {
        const found = [];
        for (const row of rows) {
          const files = {
            "check.py": `from solution import *\n${row.test}\ncheck(${row.entry_point})`,
          };
          const config = { command: ["python3", "check.py"], outputFile: "solution.py", files };
          found.push(
            (await scoreOf("tests-pass", config, { output: row.prompt + body(row) })).value,
          );
        }
        return found;
      };
      expect(
        await Promise.all([
          values((row) => row.canonical_solution),
          values(() => "    return None\n"),
        ]),
      ).toEqual([Array(164).fill(1), Array(164).fill(0)]);
    },
  );
});

describe("with no sandbox", () => {
  const env = { PATH: folderWith({}), MINE: "1", SCORECAST_ADMIN_KEY: "key" };
  const code = "console.log(JSON.stringify({value: 1, reason: Object.keys(process.env).join()}))";
  const spec = script({ language: "node", code });

  test("shared mode skips", async () => {
    const { score } = await grade(testMachine({ env }), spec);
    expect(score).toMatchObject({ status: "SKIPPED", code: "SANDBOX_UNAVAILABLE" });
  });

  test("a worker that trusts code runs it, without the worker's environment", async () => {
    const { score } = await grade(testMachine({ env, trustCode: true }), spec);
    expect(score).toMatchObject({ value: 1, reason: expect.not.stringMatching(/MINE|KEY/) });
  });

  test("personal mode runs it as the user, and says so once", async () => {
    const notices = [];
    const machine = testMachine({ env, mode: "personal", notice: (text) => notices.push(text) });
    await grade(machine, spec);
    expect((await grade(machine, spec)).score.reason).toMatch(/^(?!.*KEY).*MINE/);
    expect(notices).toHaveLength(1);
  });
});

describe("images", () => {
  const tools = !noSandbox && installed("skopeo") && installed("umoci");

  test.skipIf(lacks("skopeo and umoci", tools))(
    "an image is the root, and a dedicated one sees only the context",
    async () => {
      const dir = folderWith({
        "root/score.sh":
          'read -r c < "$1"; case $c in *apples*) v=1;; *) v=0;; esac\n[ -e /case -o -e /usr/bin/env ] && v=0\necho "{\\"value\\": $v, \\"label\\": \\"$FRUIT\\"}"',
      });
      const build = `for f in /bin/sh $(ldd /bin/sh | grep -o '/[^ ]*'); do mkdir -p root$(dirname $f); cp -L $f root$f; done
      umoci init --layout image; umoci new --image image:v1; umoci insert --rootless --image image:v1 root /
      umoci config --image image:v1 --config.env FRUIT=pear`;
      execFileSync("sh", ["-ec", build], { cwd: dir, stdio: "pipe" });
      const image = "oci:image:v1";
      const spec = script({
        language: "python",
        interpreter: "sh",
        entrypoint: "/score.sh",
        image,
      });
      const given = { dir, output: "apples", case: repo({ a: "" }) };
      expect((await grade(personal, spec, given)).score).toMatchObject({ value: 1, label: "pear" });
      expect((await grade(shared, spec, given)).score.reason).toMatch(
        /shared server does not read/,
      );

      const inFolder = { id: "command", config: { command: "test -e a -a -e /score.sh" } };
      const withImage = { dir, case: { ...given.case, image } };
      expect((await grade(personal, inFolder, withImage)).score).toMatchObject({ pass: true });
    },
  );

  test("a shared server takes only names in listed registries", () => {
    const source = (name, env = {}) => imageSource(name, { mode: "shared", env });
    expect(source("python:3.12")).toBe("docker://python:3.12");
    for (const name of [
      "oci:x:v1",
      "dir:x",
      "docker-archive:x",
      "tarball:/x",
      "/x",
      "-x",
      "localhost/x",
      "own.test:5000/x",
    ])
      expect(() => source(name)).toThrow(`The image "${name}"`);
    expect(source("own.test/x", { SCORECAST_IMAGE_REGISTRIES: "own.test" })).toBe(
      "docker://own.test/x",
    );
  });
});
