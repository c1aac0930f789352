import { graphql, ProblemFields, unwrap } from "@scorecast/client";
import { table } from "../report/blocks.ts";
import { moment, upperCase } from "../report/words.ts";
import { ask } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const Keys = graphql(`query Keys { keys { id name role createdAt revokedAt } }`);

const Create = graphql(
  `mutation KeyCreate($name: String!, $role: WorkspaceRole!, $workspace: String) {
    keyCreate(name: $name, role: $role, workspace: $workspace) {
      __typename
      ... on KeyCreated { key { id name role createdAt } secret }
      ...ProblemFields
    }
  }`,
  [ProblemFields],
);

const Revoke = graphql(
  `mutation KeyRevoke($id: ID!) {
    keyRevoke(id: $id) { __typename ... on ApiKey { id name role revokedAt } ...ProblemFields }
  }`,
  [ProblemFields],
);

export async function list(flags: JsonFlag): Promise<void> {
  const { keys } = await ask(Keys, {});
  const rows = keys.map(({ id, name, role, createdAt, revokedAt }) => [
    id,
    name,
    role.toLowerCase(),
    moment(createdAt),
    revokedAt ? moment(revokedAt) : "",
  ]);
  print(flags, keys, [table(["Id", "Name", "Role", "Created", "Revoked"], rows)]);
}

export async function create(
  name: string,
  flags: JsonFlag & { role: "viewer" | "member" | "admin"; workspace?: string },
): Promise<void> {
  const variables = { name, role: upperCase(flags.role), workspace: flags.workspace };
  const { key, secret } = unwrap((await ask(Create, variables)).keyCreate, "KeyCreated");
  note(`Created the ${flags.role} key "${name}" (${key.id}). It is shown only this once.`);
  print(flags, { key, secret }, secret);
}

export async function revoke(id: string, flags: JsonFlag): Promise<void> {
  const key = unwrap((await ask(Revoke, { id })).keyRevoke, "ApiKey");
  print(flags, key, `Revoked the key "${key.name}".`);
}
