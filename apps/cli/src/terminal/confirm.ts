import { createInterface } from "node:readline/promises";
import { UsageError } from "../exit-codes.ts";
import { isTerminal, warn } from "./output.ts";

export interface YesFlag {
  yes?: boolean;
}

/** Shows a warning, if there is one, and asks whoever is at a terminal. A script goes on. */
export async function confirm(warning: string | null | undefined, { yes }: YesFlag): Promise<void> {
  if (!warning) return;
  warn([warning]);
  if (yes || !process.stdin.isTTY || !isTerminal(process.stderr)) return;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D reject the question, and mean no.
  const answer = await terminal.question("Go on? [y/N] ").catch(() => "");
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new UsageError("Nothing was changed.");
}
