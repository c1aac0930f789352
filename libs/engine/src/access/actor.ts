import { Forbidden } from "@scorecast/core";
import { type ApiKeyRow, defaultWorkspace, type Role, roles } from "@scorecast/store";

/** Who is asking. Every use case acts in the actor's workspace and no other. */
export interface Actor {
  workspaceId: string;
  role: Role;
  name: string;
  /** Null for the operator, whose key is a setting. */
  keyId: string | null;
  operator: boolean;
  /** Set for a browser that is signed in by cookie. */
  sessionHash?: string | undefined;
}

export type RequiredRole = Role | "operator";

export const operatorActor: Readonly<Actor> = {
  workspaceId: defaultWorkspace,
  role: "admin",
  name: "operator",
  keyId: null,
  operator: true,
};

export function actorOfKey({ workspaceId, role, name, id }: ApiKeyRow): Actor {
  return { workspaceId, role, name, keyId: id, operator: false };
}

export function hasRole(actor: Actor, role: RequiredRole): boolean {
  return role === "operator" ? actor.operator : roles.indexOf(actor.role) >= roles.indexOf(role);
}

export function requireRole(actor: Actor, role: RequiredRole): void {
  if (hasRole(actor, role)) return;
  throw new Forbidden(
    role === "operator"
      ? "Only the operator may do this. Use the key in SCORECAST_ADMIN_KEY."
      : `This needs a key with the role ${role}, and this one has the role ${actor.role}. Ask an admin for one.`,
  );
}
