import { randomBytes } from "node:crypto";
import { defaultJudgeModel } from "@scorecast/store";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { until } from "../../../../tools/testing/run-kit.ts";
import { teamKit } from "../../../../tools/testing/team-kit.ts";
import {
  type Actor,
  actIn,
  authenticate,
  createSession,
  createSignInToken,
  createWorkspace,
  deleteSecret,
  endSession,
  listSecrets,
  onRevoked,
  revokeKey,
  secretReader,
  setSecret,
  updateWorkspace,
} from "../index.ts";

const refused = { kind: "Unauthenticated" };

describe.each(databases)("access on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const team = teamKit(database);
    let admin: Actor;
    beforeEach(async () => {
      admin = await team.workspace();
    });

    const set = (name: string, value: string, origins?: string[]) =>
      setSecret(team.engine, admin, { name, value, origins });
    const read = (name: string, origin: string | null, engine = team.engine) =>
      secretReader(engine, admin.workspaceId).read(name, origin);
    const openai = "https://api.openai.com";

    test("the operator's key is admin of default, and other keys have their role in their workspace", async () => {
      expect(await authenticate(team.engine, team.engine.config.adminKey)).toMatchObject({
        workspaceId: "default",
        role: "admin",
        kind: "operator",
      });
      expect((await team.key(admin, "viewer")).actor).toMatchObject({
        workspaceId: admin.workspaceId,
        role: "viewer",
        kind: "key",
      });
      for (const key of ["", "sck_nope", "scs_nope"])
        await expect(authenticate(team.engine, key)).rejects.toMatchObject(refused);
    });

    test("no key, session, token or secret is stored as it is", async () => {
      const { secret, actor } = await team.key(admin, "member");
      const { credential } = await createSession(team.engine, { key: secret });
      const token = await createSignInToken(team.engine, actor);
      await set("NAME", "plain-value");
      const stored = JSON.stringify(
        await Promise.all(
          ["api_keys", "sessions", "secrets"].map((table) =>
            team.engine.db.query(`select * from ${table}`),
          ),
        ),
      );
      expect(stored).toContain(actor.keyId);
      for (const text of [secret, credential, token, "plain-value"])
        expect(stored).not.toContain(text);
    });

    test("a link signs in more than once until it expires, and is no key", async () => {
      const token = await createSignInToken(team.engine, admin);
      for (const _ of [1, 2]) {
        const { credential } = await createSession(team.engine, { token });
        expect(await authenticate(team.engine, credential)).toMatchObject(admin);
        await expect(createSession(team.engine, { token: credential })).rejects.toMatchObject(
          refused,
        );
      }
      await expect(authenticate(team.engine, token)).rejects.toMatchObject(refused);
      await team.engine.db.query("update sessions set expires_at = now() - interval '1 second'");
      await expect(createSession(team.engine, { token })).rejects.toThrow("expired");
    });

    test("revoking a key ends its sessions, links and listeners, and no other key's", async () => {
      const { secret, actor } = await team.key(admin, "member");
      const session = await createSession(team.engine, { key: secret });
      const token = await createSignInToken(team.engine, actor);
      const [byKey, bySession, late, bystander] = [vi.fn(), vi.fn(), vi.fn(), vi.fn()];
      onRevoked(team.engine, actor, byKey);
      onRevoked(team.engine, session.actor, bySession);
      const stop = onRevoked(team.engine, admin, bystander);

      await expect(
        revokeKey(team.engine, await team.workspace(), `${actor.keyId}`),
      ).rejects.toMatchObject({ kind: "EntryNotFound" });
      await revokeKey(team.engine, admin, `${actor.keyId}`);
      onRevoked(team.engine, actor, late);
      await until(() =>
        expect([byKey, bySession, late, bystander].map(({ mock }) => mock.calls.length)).toEqual([
          1, 1, 1, 0,
        ]),
      );
      stop();
      for (const credential of [secret, session.credential])
        await expect(authenticate(team.engine, credential)).rejects.toMatchObject(refused);
      await expect(createSession(team.engine, { token })).rejects.toMatchObject(refused);
    });

    test("the operator's session ends on signing out, and with a change of the operator's key", async () => {
      const { credential, actor } = await createSession(team.engine, {
        key: team.engine.config.adminKey,
      });
      await expect(
        authenticate(team.sibling({ adminKey: "another" }), credential),
      ).rejects.toMatchObject(refused);
      expect((await authenticate(team.engine, credential)).kind).toBe("operator");
      const ended = vi.fn();
      onRevoked(team.engine, actor, ended);
      await endSession(team.engine, credential);
      await until(() => expect(ended).toHaveBeenCalledOnce());
      await expect(authenticate(team.engine, credential)).rejects.toMatchObject(refused);
    });

    test("a session that expires ends what is open on it", async () => {
      const { secret } = await team.key(admin, "viewer");
      const { actor } = await createSession(team.engine, { key: secret });
      const expiresAt = new Date(Date.now() + 500);
      await team.engine.db.query("update sessions set expires_at = $2 where hash = $1", [
        actor.sessionHash,
        expiresAt,
      ]);
      const endedAt = await new Promise<number>((resolve) =>
        onRevoked(team.engine, actor, () => resolve(Date.now())),
      );
      expect(endedAt).toBeGreaterThanOrEqual(expiresAt.getTime());
    });

    test("personal mode has only the workspace default", async () => {
      const personal = team.sibling({ mode: "personal" });
      await expect(createWorkspace(personal, team.operator, "more")).rejects.toMatchObject({
        kind: "InvalidState",
      });
      await expect(
        authenticate(personal, (await team.key(admin, "admin")).secret),
      ).rejects.toMatchObject(refused);
      await expect(actIn(personal, team.operator, admin.workspaceId)).rejects.toMatchObject({
        kind: "EntryNotFound",
      });
    });

    test("a workspace has a new, unreserved id, and a default judge model that can be cleared", async () => {
      for (const id of ["_mine", "default", "a b"])
        await expect(createWorkspace(team.engine, team.operator, id)).rejects.toMatchObject({
          issues: [{ path: "id" }],
        });
      await updateWorkspace(team.engine, admin, { defaultJudgeModel: "openai:mini" });
      await updateWorkspace(team.engine, admin, {});
      expect(await defaultJudgeModel(team.engine.db, admin.workspaceId)).toBe("openai:mini");
      expect(
        (await updateWorkspace(team.engine, admin, { defaultJudgeModel: null })).defaultJudgeModel,
      ).toBeNull();
    });

    test("a provider's key goes to that provider, or where an admin moved it, and to no command", async () => {
      await set("OPENAI_API_KEY", "value");
      expect(await read("OPENAI_API_KEY", openai)).toBe("value");
      for (const origin of [
        "https://api.anthropic.com",
        "http://api.openai.com",
        "https://llm.example.com",
        null,
      ]) {
        await expect(read("OPENAI_API_KEY", origin)).rejects.toMatchObject({
          code: "SECRET_MISSING",
          reason: expect.stringContaining("--origin"),
        });
      }
      await set("OPENAI_BASE_URL", "https://llm.example.com/v1");
      expect(await read("OPENAI_API_KEY", "https://llm.example.com")).toBe("value");
    });

    test("an admin's origins replace the default, and outlast a change of value", async () => {
      await set("KEY", "old", ["HTTPS://LLM.example.com:443/v1", "command"]);
      await set("KEY", "new");
      expect(await listSecrets(team.engine, admin)).toEqual([
        {
          name: "KEY",
          origins: ["https://llm.example.com", "command"],
          updatedAt: expect.any(Date),
        },
      ]);
      expect([await read("KEY", "https://llm.example.com"), await read("KEY", null)]).toEqual([
        "new",
        "new",
      ]);
      await expect(read("KEY", openai)).rejects.toThrow("may not go");
      for (const origin of ["llm.example.com:4000", "https://*.example.com"])
        await expect(set("KEY", "v", [origin])).rejects.toMatchObject({
          issues: [{ path: "origins[0]" }],
        });
      await deleteSecret(team.engine, admin, "KEY");
      expect(await read("KEY", null)).toBeUndefined();
    });

    test("only personal mode falls back to the environment and sends keys anywhere, and none to _shared", async () => {
      const env = { KEY: "from the environment" };
      const personal = team.sibling({ env });
      await setSecret(team.engine, await actIn(team.engine, team.operator, "_shared"), {
        name: "KEY",
        value: "the operator's",
      });
      expect(await read("KEY", openai, team.sibling({ env, mode: "shared" }))).toBeUndefined();
      expect([
        await read("KEY", null, personal),
        await read("constructor", null, personal),
      ]).toEqual([env.KEY, undefined]);
      await set("KEY", "stored");
      expect(await read("KEY", "https://llm.example.com", personal)).toBe("stored");
    });

    test("a secret that cannot be decrypted is unreadable, and no other key takes its place", async () => {
      const unreadable = { code: "SECRET_UNREADABLE" };
      await set("KEY", "value");
      await expect(
        read("KEY", openai, team.sibling({ secretKey: randomBytes(32), env: { KEY: "other" } })),
      ).rejects.toMatchObject(unreadable);

      const { db } = team.engine;
      await db.query("update secrets set name = 'MOVED' where workspace_id = $1", [
        admin.workspaceId,
      ]);
      await expect(read("MOVED", openai)).rejects.toMatchObject(unreadable);
      const other = await team.workspace();
      await db.query("update secrets set name = 'KEY', workspace_id = $2 where workspace_id = $1", [
        admin.workspaceId,
        other.workspaceId,
      ]);
      await expect(
        secretReader(team.engine, other.workspaceId).read("KEY", openai),
      ).rejects.toMatchObject(unreadable);
    });
  });
});
