import { graphql, unwrap } from "@scorecast/client";
import { CreateKey, RevokeKey } from "@scorecast/client/operations/settings";
import { table } from "../report/blocks.ts";
import { moment, upperCase } from "../report/words.ts";
import { ask, withSession } from "../session.ts";
import { confirm, type YesFlag } from "../terminal/confirm.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const Keys = graphql(`query Keys { keys { id name role owner createdAt revokedAt } }`);

const Warnings = graphql(`query KeyWarnings { keys { id lockoutWarning } }`);

export async function list(flags: JsonFlag): Promise<void> {
  const { keys } = await ask(Keys, {});
  const rows = keys.map(({ id, name, role, owner, createdAt, revokedAt }) => [
    id,
    name,
    role.toLowerCase(),
    moment(createdAt),
    revokedAt ? moment(revokedAt) : "",
    owner ?? "",
  ]);
  print(flags, keys, [table(["Id", "Name", "Role", "Created", "Revoked", "Owner"], rows)]);
}

export async function create(
  name: string,
  flags: JsonFlag & { role: "viewer" | "member" | "admin"; workspace?: string; service?: boolean },
): Promise<void> {
  const { workspace, service } = flags;
  const variables = { name, role: upperCase(flags.role), workspace, service };
  const { key, secret } = unwrap((await ask(CreateKey, variables)).keyCreate, "KeyCreated");
  note(`Created the ${flags.role} key "${name}" (${key.id}). It is shown only this once.`);
  print(flags, { key, secret }, secret);
}

export function revoke(id: string, flags: JsonFlag & YesFlag): Promise<void> {
  return withSession(async ({ client }) => {
    const { keys } = await client.request(Warnings, {});
    await confirm(keys.find((key) => key.id === id.toLowerCase())?.lockoutWarning, flags);
    const key = unwrap((await client.request(RevokeKey, { id })).keyRevoke, "ApiKey");
    print(flags, key, `Revoked the key "${key.name}".`);
  });
}
