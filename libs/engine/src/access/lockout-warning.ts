import { type ApiKeyRow, findKeys, findMembers, type MemberRow } from "@scorecast/store";
import type { Engine } from "../engine.ts";

/** Set if a key or a member, which was read for an admin, is its workspace's last way to that role. */
export async function lockoutWarning(
  { db, config }: Engine,
  way: ApiKeyRow | MemberRow,
): Promise<string | null> {
  if (config.mode === "personal" || !givesAdmin(way)) return null;
  const { workspaceId } = way;
  const members = config.singleSignOn ? await findMembers(db, workspaceId) : [];
  const [last, other] = [...(await findKeys(db, workspaceId)), ...members].filter(givesAdmin);
  if (!last || other || "hash" in last !== "hash" in way) return null;
  return `This is the last admin of "${workspaceId}". Without it, only the operator can manage that workspace's members, keys and secrets.`;
}

/** A person's own key ends with their membership, so it is no second way in. */
const givesAdmin = (way: ApiKeyRow | MemberRow) =>
  way.role === "admin" && !("hash" in way && (way.revokedAt || way.personId));
