import { type Command, Option } from "commander";

/** A command's file is loaded only when it runs, which keeps `--help` quick. */
export function lazy<Name extends string>(
  load: () => Promise<Record<NoInfer<Name>, (...args: never[]) => Promise<void>>>,
  name: Name,
) {
  return async (...args: unknown[]) => (await load())[name](...(args as never[]));
}

/** A command that prints data. */
export const data = (parent: Command, usage: string, description: string) =>
  parent.command(usage).description(description).option("--json", "print JSON");

export const encoding = () =>
  new Option("--encoding <name>", "the table's encoding, such as windows-1252");

export const yes = () => new Option("--yes", "go on after a warning, without asking");
