import { z } from "zod";
import { timeoutSchema } from "../../parsing/common.ts";
import { defineGrader, groundTruth, passIf } from "../grader-kind.ts";
import { commandFailure, commandSchema, requireFound, sandboxSchema } from "../run-command.ts";
import { describeEnd } from "../workbench.ts";

const pytest = ["python3", "-m", "pytest", "-q"];

export const sweBench = defineGrader({
  id: "swe-bench",
  effort: () => "slight",
  summary: "Applies a test patch, then needs every listed test to pass.",
  config: z.strictObject({
    testPatch: z.string().optional().describe("A diff, as `git diff` writes it."),
    failToPass: z.array(z.string().min(1)).min(1),
    passToPass: z.array(z.string().min(1)).optional(),
    command: commandSchema.optional().describe("Gets the tests' names. Left out: pytest."),
    timeoutSec: timeoutSchema.optional(),
    sandbox: sandboxSchema,
  }),
  plan: groundTruth,
  async grade({ testPatch, failToPass, passToPass = [], command = pytest, ...how }, input) {
    const { workbench } = input;
    if (testPatch?.trim()) {
      // The files under the patch go back to how the case had them, so edits to tests gain nothing.
      const given = input.case.env?.kind === "repo" ? input.case.env.files : {};
      const paths = (form: RegExp) => [...testPatch.matchAll(form)].map(([, path = ""]) => path);
      const patched = new Set(paths(/^--- a\/([^\t\r\n]+)/gm));
      const added = paths(/^--- \/dev\/null.*\r?\n\+\+\+ b\/([^\t\r\n]+)/gm);
      const applied = await workbench.run({
        command: ["sh", "-c", 'rm -f -- "$@" && git apply --whitespace=nowarn -', "sh", ...added],
        stdin: testPatch.endsWith("\n") ? testPatch : `${testPatch}\n`,
        files: Object.fromEntries(Object.entries(given).filter(([path]) => patched.has(path))),
        sandbox: how.sandbox,
      });
      if (applied.exitCode !== 0) throw commandFailure("Applying the test patch", applied);
    }

    const runner =
      typeof command === "string" ? ["sh", "-c", `${command.trim()} "$@"`, "sh"] : command;
    for (const [group, tests] of Object.entries({ failToPass, passToPass })) {
      if (tests.length === 0) continue;
      const subject = `The ${group} tests`;
      const result = await workbench.run({ command: [...runner, ...tests], ...how });
      if (requireFound(subject, result).exitCode !== 0)
        return passIf(false, describeEnd(subject, result));
    }
    return passIf(true);
  },
});
