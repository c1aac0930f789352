import { randomUUID } from "node:crypto";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { databases, serverDatabase } from "../../../../tools/testing/databases.ts";
import { until } from "../../../../tools/testing/run-kit.ts";
import { teamKit } from "../../../../tools/testing/team-kit.ts";
import {
  audit,
  authenticate,
  createKey,
  createSession,
  createSignInToken,
  listAuditEntries,
  listKeys,
  lockoutWarning,
  onRevoked,
  reachableWorkspaces,
  removeMember,
  revokeKey,
  setMember,
  setSecret,
  signInPerson,
  switchWorkspace,
} from "../index.ts";

describe("people", () => {
  const team = teamKit(serverDatabase.skip ? databases[0] : serverDatabase);
  let engine;
  let admin;
  let email;
  let group;
  beforeEach(async () => {
    engine = team.sibling({ mode: "shared", singleSignOn: true });
    admin = await team.workspace();
    group = randomUUID();
    email = `k-${group}@example.com`;
  });

  const kindOf = (name) => (name.includes("@") ? "email" : "group");
  const add = (name, role, by = admin) => setMember(engine, by, { kind: kindOf(name), name, role });
  const remove = (name) => removeMember(engine, admin, { kind: kindOf(name), name });
  const signIn = (claims = {}) =>
    signInPerson(engine, {
      issuer: "i",
      subject: group,
      name: "Kim",
      email,
      emailVerified: true,
      groups: [],
      ...claims,
    });
  const keyOf = async (actor, role, service = false) =>
    (await createKey(engine, actor, { name: "mine", role, service })).secret;
  const roleOf = (credential) =>
    authenticate(engine, credential).then(
      ({ role }) => role,
      ({ kind }) => kind,
    );
  const forbidden = { kind: "Forbidden" };

  test("the highest role counts, and an unverified or look-alike address gives none", async () => {
    await add(` ${email.toUpperCase()} `, "admin");
    for (const claims of [{ emailVerified: false }, { email: email.replace("k", "\u212a") }])
      await expect(signIn(claims)).rejects.toMatchObject(forbidden);
    await add(group, "viewer");
    expect((await signIn({ groups: [group] })).actor).toMatchObject({ name: email, role: "admin" });
    const { actor } = await signIn({
      subject: "poser",
      name: email.slice(-20),
      emailVerified: false,
      groups: [group],
    });
    expect(actor).toMatchObject({ role: "viewer", name: expect.stringMatching(/com \(\w{8}\)$/) });
  });

  test("a person stays the same under a new address, and an address that passes on takes nothing along", async () => {
    await add(email, "member");
    await add(`new-${email}`, "member");
    const first = await signIn();
    const key = await keyOf(first.actor, "member");
    expect((await signIn({ email: `new-${email}` })).actor.id).toBe(first.actor.id);
    expect(await authenticate(engine, key)).toMatchObject({
      id: first.actor.id,
      name: `new-${email}`,
    });

    const heir = await signIn({ subject: "heir", email: `new-${email}` });
    expect(heir.actor.id).not.toBe(first.actor.id);
    expect(await listKeys(engine, heir.actor)).toEqual([]);
    expect([await roleOf(key), await roleOf(first.credential)]).toEqual([
      "Unauthenticated",
      "Unauthenticated",
    ]);
  });

  test("a personal key never outranks its owner, and only they or an admin see and revoke it", async () => {
    await add(group, "member");
    const { actor } = await signIn({ groups: [group] });
    const { actor: colleague } = await signIn({
      subject: "other",
      email: undefined,
      groups: [group],
    });
    await expect(keyOf(actor, "admin")).rejects.toMatchObject(forbidden);
    await expect(keyOf(actor, "viewer", true)).rejects.toMatchObject(forbidden);
    const key = await keyOf(actor, "member");
    const [{ id }] = await listKeys(engine, actor);
    const reader = await authenticate(engine, await keyOf(actor, "viewer"));
    await expect(keyOf(reader, "member")).rejects.toMatchObject(forbidden);
    await expect(revokeKey(engine, reader, id)).rejects.toMatchObject(forbidden);
    await expect(revokeKey(engine, colleague, id)).rejects.toMatchObject({ kind: "EntryNotFound" });
    expect(await listKeys(engine, colleague)).toEqual([]);

    const ended = vi.fn();
    onRevoked(engine, await authenticate(engine, key), ended);
    await add(group, "viewer");
    await until(() => expect(ended).toHaveBeenCalledOnce());
    await add(group, "admin");
    expect(await roleOf(key)).toBe("viewer");
    await revokeKey(engine, actor, id);
    expect(await roleOf(key)).toBe("Unauthenticated");
  });

  test("removal ends sessions, links, keys and subscriptions for good, but not a service key", async () => {
    await add(email, "admin");
    await add(group, "admin");
    const { actor, credential } = await signIn({ groups: [group] });
    const [key, service] = [await keyOf(actor, "admin"), await keyOf(actor, "admin", true)];
    const token = await createSignInToken(engine, actor);
    const ended = vi.fn();
    for (const each of [actor, await authenticate(engine, key)]) onRevoked(engine, each, ended);

    await remove(group);
    expect([await roleOf(credential), await roleOf(key)]).toEqual(["admin", "admin"]);
    expect(ended).not.toHaveBeenCalled();
    await remove(email);
    await until(() => expect(ended).toHaveBeenCalledTimes(2));
    const late = await keyOf(actor, "admin");
    await add(email, "admin");
    for (const each of [credential, key, late]) expect(await roleOf(each)).toBe("Unauthenticated");
    await expect(createSession(engine, { token })).rejects.toMatchObject({
      kind: "Unauthenticated",
    });
    expect(await roleOf(service)).toBe("admin");
  });

  test("a session lasts a day from the last sign-in and a key 30, or until the provider drops the group", async () => {
    await add(group, "member");
    const { actor } = await signIn({ groups: [group] });
    const key = await keyOf(actor, "member");
    await expect(authenticate(team.engine, key), "with no provider").rejects.toThrow();
    const renewed = await createSession(engine, { token: await createSignInToken(engine, actor) });
    await engine.db.query("update people set signed_in_at = now() - interval '25 hours'");
    expect([await roleOf(renewed.credential), await roleOf(key)]).toEqual([
      "Unauthenticated",
      "member",
    ]);
    await engine.db.query("update people set signed_in_at = now() - interval '31 days'");
    await expect(authenticate(engine, key)).rejects.toThrow("Sign in to the web app");
    await signIn({ groups: [group] });
    expect(await roleOf(key)).toBe("member");
    await expect(signIn()).rejects.toMatchObject(forbidden);
    await signIn({ groups: [group] });
    expect(await roleOf(key)).toBe("Unauthenticated");
  });

  test("a session switches only among its person's workspaces, and one made from a key not at all", async () => {
    const [second, closed] = [await team.workspace(), await team.workspace()];
    await add(email, "viewer");
    const { actor, credential } = await signIn();
    await add(email, "admin", second);
    const fromKey = await createSession(engine, { key: await keyOf(actor, "viewer") });
    expect(await reachableWorkspaces(engine, fromKey.actor)).toEqual([admin.workspaceId]);
    for (const [who, where] of [
      [actor, closed],
      [fromKey.actor, second],
    ])
      await expect(switchWorkspace(engine, who, where.workspaceId)).rejects.toMatchObject({
        kind: "EntryNotFound",
      });
    await switchWorkspace(engine, actor, second.workspaceId);
    const there = { workspaceId: second.workspaceId, role: "admin" };
    expect(await authenticate(engine, credential)).toMatchObject(there);
    expect((await signIn()).actor).toMatchObject(there);
  });

  test("only the last way in for an admin has a warning", async () => {
    const [key] = await listKeys(engine, admin);
    expect(await lockoutWarning(engine, key)).toContain("last admin");
    const member = await add(email, "admin");
    await keyOf((await signIn()).actor, "admin");
    expect([await lockoutWarning(engine, key), await lockoutWarning(engine, member)]).toEqual([
      null,
      null,
    ]);
    expect(await lockoutWarning(team.engine, key), "with no provider").toContain("last admin");
    await revokeKey(engine, admin, key.id);
    expect(await lockoutWarning(engine, member)).toContain("last admin");
  });

  test("a change whose entry cannot be written is not made, and no entry is written outside one", async () => {
    const before = await listAuditEntries(engine, admin);
    const unwritable = { ...admin, keyId: "no uuid" };
    await expect(setSecret(engine, unwritable, { name: "A", value: "v" })).rejects.toThrow("uuid");
    expect(await engine.db.query("select from secrets")).toEqual([]);
    await expect(audit(engine.db, admin, "secret.set", "A")).rejects.toThrow("transaction");
    expect(await listAuditEntries(engine, admin)).toEqual(before);
  });
});
