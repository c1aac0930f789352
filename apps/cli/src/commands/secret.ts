import { createInterface } from "node:readline/promises";
import { text } from "node:stream/consumers";
import { unwrap } from "@scorecast/client";
import { DeleteSecret, Secrets, SetSecret } from "@scorecast/client/operations/settings";
import { UsageError } from "../exit-codes.ts";
import { table } from "../report/blocks.ts";
import { moment } from "../report/words.ts";
import { ask } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

export async function list(flags: JsonFlag): Promise<void> {
  const { secrets } = await ask(Secrets, {});
  const rows = secrets.map((each) => [each.name, each.origins.join(", "), moment(each.updatedAt)]);
  print(flags, secrets, [table(["Name", "Origins", "Updated"], rows)]);
}

/** Never from an argument, which the shell's history and the process list would keep. */
async function readValue(name: string): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  note(`Type or paste the value of ${name}, then press Enter. It is not shown.`);
  // A terminal interface with no output does not echo.
  const input = createInterface({ input: process.stdin, terminal: true });
  for await (const line of input) {
    input.close();
    return line;
  }
  return "";
}

export async function set(name: string, flags: JsonFlag & { origin?: string[] }): Promise<void> {
  const value = (await readValue(name)).trim();
  if (!value)
    throw new UsageError(`Give the value on standard input: scorecast secret set ${name}`);
  const { secretSet } = await ask(SetSecret, { name, value, origins: flags.origin });
  print(flags, unwrap(secretSet, "WorkspaceSecret"), `Stored the secret ${name}.`);
}

export async function remove(name: string, flags: JsonFlag): Promise<void> {
  const { secretDelete } = await ask(DeleteSecret, { name });
  print(flags, unwrap(secretDelete, "SecretDeleted"), `Deleted the secret ${name}.`);
}
