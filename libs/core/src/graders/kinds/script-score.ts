import { z } from "zod";
import { NotMeasured } from "../../scores/score.ts";
import { atLeast, defineGrader, quoted } from "../grader-kind.ts";
import { commandFailure, commandFields, runCommand } from "../run-command.ts";

export const scriptScore = defineGrader({
  id: "script-score",
  effort: () => "slight",
  summary: "Holds a number that a command prints against a threshold.",
  config: z.strictObject({
    ...commandFields,
    threshold: z.number().optional().describe("The least number that passes. Left out: 0.5."),
  }),
  plan: () => ({ kind: "NUMERIC", unit: "NUMBER", authority: "ground-truth" }),
  async grade({ threshold = 0.5, ...config }, input) {
    const result = await runCommand(config, input);
    if (result.exitCode !== 0) throw commandFailure("The command", result);
    const line = result.stdout.trim().split("\n").at(-1) ?? "";
    // Only a whole word counts: "3/4" and "0,75" must not be read as 4 and 75.
    const word = line.split(/[\s:=]/).at(-1) ?? "";
    const value = word === "" ? Number.NaN : Number(word);
    if (!Number.isFinite(value)) {
      const reason = `The command's output must end with a number, such as 0.75. Its last line is ${quoted(line)}.`;
      throw new NotMeasured("SCRIPT_FAILED", reason);
    }
    const pass = atLeast(value, threshold);
    return { value, pass, reason: pass ? undefined : `${value} is below ${threshold}.` };
  },
});
