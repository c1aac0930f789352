import type { Block } from "../report/blocks.ts";
import { printable, printableJson } from "../report/printable.ts";
import { renderText } from "./render-text.ts";

export interface JsonFlag {
  json?: boolean;
}

export const clearLine = "\r\u001b[2K";

export const isTerminal = (stream: NodeJS.WriteStream) =>
  stream.isTTY === true && process.env.TERM !== "dumb";

/** Results go to standard output: the data itself with `--json`, else as people read it. */
export function print({ json }: JsonFlag, data: unknown, shown: Block[] | string): void {
  const { stdout } = process;
  if (json) stdout.write(`${printableJson(data)}\n`);
  else if (typeof shown === "string") stdout.write(`${printable(shown)}\n`);
  else stdout.write(renderText(shown, { colour: stdout.isTTY === true && stdout.hasColors() }));
}

/** All else goes to standard error, over the progress bar if there is one. */
export function note(text: string): void {
  process.stderr.write(`${isTerminal(process.stderr) ? clearLine : ""}${printable(text)}\n`);
}

export function warn(warnings: readonly string[]): void {
  for (const warning of new Set(warnings)) note(`Warning: ${warning}`);
}
