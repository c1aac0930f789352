import { z } from "zod";
import { defineGrader, groundTruth, passIf, quoted } from "../grader-kind.ts";
import { matchesPattern, patternSchema } from "../pattern.ts";
import { commandFailure, commandFields, requireFound, runCommand } from "../run-command.ts";
import { describeEnd } from "../workbench.ts";

export const command = defineGrader({
  id: "command",
  effort: () => "slight",
  summary: "Checks a command's exit code, and optionally what it prints.",
  config: z.strictObject({
    ...commandFields,
    exitCode: z.int().min(0).max(255).optional().describe("The code that passes. Left out: 0."),
    pattern: patternSchema.optional().describe("Must match standard output or standard error."),
  }),
  plan: groundTruth,
  async grade({ exitCode = 0, pattern, ...config }, input) {
    const result = await runCommand(config, input);
    if (result.stopped) throw commandFailure("The command", result);
    if (result.exitCode !== exitCode)
      return passIf(false, describeEnd("The command", requireFound("The command", result)));
    if (pattern === undefined) return passIf(true);
    for (const printed of [result.stdout, result.stderr].filter((text, at) => text || at === 0))
      if (await matchesPattern(pattern, printed.trim())) return passIf(true);
    return passIf(false, `What the command printed does not match ${quoted(pattern)}.`);
  },
});
