import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { root } from "./steps.js";

const uses = (source) => `import { thing } from "${source}";\nexport const used = thing;\n`;
const readsEnv = "export const home = process.env.HOME;\n";
const imports = "lint/style/noRestrictedImports";

const cases = [
  ["libs/core", uses("@scorecast/store"), imports],
  ["libs/core", uses("node:fs"), "lint/correctness/noNodejsModules"],
  ["libs/store", uses("@scorecast/engine"), imports],
  ["libs/store", uses("../../engine/src/index.ts"), imports],
  ["libs/store", uses("@scorecast/core"), undefined],
  ["libs/adapters", uses("@scorecast/store"), imports],
  ["libs/tables", uses("@scorecast/engine"), imports],
  ["libs/engine", 'export const later = import("@scorecast/graphql");\n', imports],
  ["libs/graphql", uses("@scorecast/store"), imports],
  ["libs/client", uses("@scorecast/engine"), imports],
  ["apps/server", uses("@scorecast/client"), imports],
  ["apps/web", uses("@scorecast/engine"), imports],
  ["apps/cli", uses("@scorecast/engine"), imports],
  ["apps/cli", uses("@scorecast/server"), "plugin"],
  ["apps/cli", 'export const later = import("@scorecast/server");\n', undefined],
  ["libs/engine", readsEnv, "lint/style/noProcessEnv"],
  ["apps/server", readsEnv, undefined],
].map(([folder, code, rule], index) => ({ file: `${folder}/src/case-${index}.ts`, code, rule }));

let findings;
beforeAll(() => {
  const cwd = mkdtempSync(join(tmpdir(), "scorecast-lint-"));
  for (const file of ["biome.json", ".gitignore", "tools/scripts/lazy-server.grit"])
    cpSync(join(root, file), join(cwd, file));
  for (const { file, code } of cases) {
    mkdirSync(dirname(join(cwd, file)), { recursive: true });
    writeFileSync(join(cwd, file), code);
  }
  const args = ["lint", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(join(root, "node_modules/.bin/biome"), args, {
    cwd,
    encoding: "utf8",
  });
  findings = [...stdout.matchAll(/title=(.*?),file=(.*?),/g)];
  rmSync(cwd, { recursive: true });
});

test.each(cases)("$file: $rule", ({ file, rule }) => {
  const broken = findings
    .filter((finding) => finding[2].endsWith(file))
    .map((finding) => finding[1]);
  expect(broken).toEqual(rule ? [rule] : []);
});

test.each([
  ['import { a } from "../a/other.ts";', 1],
  ['export * from "../a/other.ts";', 1],
  ['import type { A } from "../a/other.ts";', 0],
])(
  "when folder a imports b, b imports c, and c has %s, the folder check exits %i",
  (code, status) => {
    const cwd = mkdtempSync(join(tmpdir(), "scorecast-lint-"));
    mkdirSync(join(cwd, "apps"));
    for (const [folder, text] of Object.entries({
      a: uses("../b/x.ts"),
      b: uses("../c/x.ts"),
      c: code,
    })) {
      mkdirSync(join(cwd, "libs/one/src", folder), { recursive: true });
      writeFileSync(join(cwd, "libs/one/src", folder, "x.ts"), text);
    }
    const checked = spawnSync(process.execPath, [join(root, "tools/scripts/check-folders.js")], {
      cwd,
      encoding: "utf8",
    });
    rmSync(cwd, { recursive: true });
    expect([checked.status, checked.stderr.includes("imports ../b/x.ts")]).toEqual([
      status,
      status === 1,
    ]);
  },
);

test("the lock file holds no download address, so any registry serves it", () => {
  const { packages } = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8"));
  const addressed = Object.entries(packages).filter(([, entry]) => entry.resolved && !entry.link);
  expect(addressed).toEqual([]);
});
