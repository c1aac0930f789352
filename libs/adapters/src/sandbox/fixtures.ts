import { spawnSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type Case, type GraderSpec, graderSpecSchema, parseSpec } from "@scorecast/core";
import { afterAll } from "vitest";
import { createGrader } from "../../../../tools/testing/create-grader.ts";
import { createMachine, type Machine, type WorkbenchOptions } from "./case-workbench.ts";
import type { MachineOptions } from "./launcher.ts";

// Shared by the tests of the sandbox and of the harnesses.

export const scratch = mkdtempSync(join(tmpdir(), "sandbox-test-"));
// The sandbox runs as another user under root, and mounts images from in here.
chmodSync(scratch, 0o755);
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export const installed = (program: string) => spawnSync(program, ["--version"]).status === 0;

export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(scratch, "folder-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

export function testMachine(options: Partial<MachineOptions> = {}): Machine {
  return createMachine({
    mode: "shared",
    trustCode: false,
    allowNetwork: false,
    env: { PATH: `${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin` },
    cacheDir: join(scratch, "cache"),
    hiddenDirs: [],
    notice() {},
    ...options,
  });
}

export async function grade(
  machine: Machine,
  spec: GraderSpec,
  given: Partial<Omit<WorkbenchOptions, "case">> & { case?: Partial<Case>; output?: string } = {},
) {
  const graded = { id: "1", task: "A task", ...given.case };
  const workbench = machine.workbench({
    signal: new AbortController().signal,
    ...given,
    case: graded,
  });
  const observation = { output: given.output ?? "", trace: [], snapshot: given.restore ?? {} };
  try {
    const grader = createGrader(parseSpec(graderSpecSchema, spec));
    const result = await grader({ case: graded, observation, workbench });
    return { ...result, score: result.scores[0] };
  } finally {
    await workbench.dispose();
  }
}

/** How many processes have `marker` in their command line. */
export function processesWith(marker: string): number {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, "utf8").includes(marker);
    } catch {
      return false;
    }
  }).length;
}
