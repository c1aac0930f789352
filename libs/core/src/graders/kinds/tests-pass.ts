import { z } from "zod";
import { defineGrader, groundTruth, passIf } from "../grader-kind.ts";
import { commandFields, requireFound, runCommand } from "../run-command.ts";
import { describeEnd } from "../workbench.ts";

export const testsPass = defineGrader({
  id: "tests-pass",
  effort: () => "slight",
  summary: "Runs a test command in the case's folder.",
  config: z.strictObject(commandFields),
  plan: groundTruth,
  async grade(config, input) {
    // Code that hangs its tests has failed them. As an error it would drop out of the pass rate.
    const result = requireFound("The tests", await runCommand(config, input));
    return result.exitCode === 0 ? passIf(true) : passIf(false, describeEnd("The tests", result));
  },
});
