import { z } from "zod";
import { timeoutSchema } from "../parsing/common.ts";
import { folderFilesSchema, folderPathSchema } from "../parsing/folder-path.ts";
import { NotMeasured } from "../scores/score.ts";
import type { GraderInput } from "./grader-kind.ts";
import { type CommandResult, describeEnd } from "./workbench.ts";

/** Nothing from a case is put into a grader's command, so it may safely be a line of shell. */
export const commandSchema = z
  .union([z.array(z.string()).min(1), z.string().min(1)])
  .describe("An argument list, or a line for `sh -c`.");

export const sandboxSchema = z
  .boolean()
  .optional()
  .describe("In personal mode, false runs it as you.");

export const commandFields = {
  command: commandSchema,
  files: folderFilesSchema.optional().describe("Laid down after the harness ran."),
  outputFile: folderPathSchema.optional().describe("A file to write the output to first."),
  timeoutSec: timeoutSchema.optional(),
  sandbox: sandboxSchema,
};
type CommandConfig = z.infer<z.ZodObject<typeof commandFields>>;

/** Runs in the case's folder, with the output on standard input. */
export function runCommand(
  { command, files, outputFile, timeoutSec, sandbox }: CommandConfig,
  { observation: { output }, workbench }: GraderInput,
): Promise<CommandResult> {
  return workbench.run({
    command: typeof command === "string" ? ["sh", "-c", command] : command,
    stdin: output,
    files: { ...(outputFile && { [outputFile]: output }), ...files },
    timeoutSec,
    sandbox,
  });
}

export function commandFailure(subject: string, result: CommandResult): NotMeasured {
  const code = result.stopped?.cap === "time" ? "TIMEOUT" : "SCRIPT_FAILED";
  return new NotMeasured(code, describeEnd(subject, result));
}

/** Without its program or its test runner a grader is broken, which says nothing of the output. */
export function requireFound(subject: string, result: CommandResult): CommandResult {
  if (result.exitCode === 127) throw commandFailure(subject, result);
  if (result.exitCode === 1 && /: No module named pytest$/m.test(result.stderr)) {
    const reason = `pytest is not installed where this ran. Install it in the case's "setup" or "image", or in personal mode set sandbox: false.`;
    throw new NotMeasured("SCRIPT_FAILED", reason);
  }
  return result;
}
