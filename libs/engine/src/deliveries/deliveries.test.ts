import { randomBytes, randomUUID } from "node:crypto";
import { claimDeliveries } from "@scorecast/store";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, until } from "../../../../tools/testing/run-kit.ts";
import { startReceiver } from "../../../../tools/testing/webhook-receiver.ts";
import {
  cancelScorecard,
  createEngine,
  createWebhook,
  deleteScorecard,
  deleteWebhook,
  emitEvent,
  listDeliveries,
  listWebhooks,
  moveTag,
  pauseScorecard,
  removeTag,
  resendDelivery,
  startDeliveries,
  testWebhook,
} from "../index.ts";

describe.each(databases)("on $name", (database) => {
  describe.skipIf(database.skip)("", () => {
    const kit = runKit(database);
    let receiver: Awaited<ReturnType<typeof startReceiver>>;
    const stops: ((drainMs?: number) => Promise<void>)[] = [];
    const site = "https://scorecast.example";
    const send = (engine = kit.engine) => stops.push(startDeliveries(engine));
    const sendWhatIsDue = (engine = kit.engine) => startDeliveries(engine)(30_000);
    const create = (more = {}, engine = kit.engine) =>
      createWebhook(engine, kit.actor, { url: receiver.url, ...more });
    const alert = (text: string, db = kit.engine.db, workspace = "default") =>
      emitEvent(db, workspace, { type: "monitor.alert", text, path: "/monitors", data: {} });
    const log = async ({ webhook }) => (await listDeliveries(kit.engine, webhook)).nodes.reverse();
    const heard = ({ secret }) => receiver.events(secret).map(({ data }) => data.summary);
    const makeDue = () =>
      kit.engine.db.query(
        "update webhook_deliveries set next_attempt_at = now() where status = 'PENDING'",
      );

    beforeEach(async () => {
      receiver = await startReceiver();
    });
    afterEach(async () => {
      await Promise.all(stops.splice(0).map((stop) => stop(0)));
      await kit.engine.db.query("delete from webhooks");
      await receiver.down();
    });

    test("a finished run is reported once, signed, with its figures and its gate", async () => {
      const { secret } = await create();
      const other = await create({ url: `${receiver.url}/tags`, events: ["tag.moved"] });
      send();
      await kit.worker();
      const cases = someCases(4);
      const outputs = cases.map(({ id }, n) => ({ caseId: id, output: n < 3 ? `${n}` : "x" }));
      const run = { name: "né 😀", outputs, graders: [{ id: "answer-match" }] };
      const { id } = await kit.run(cases, { ...run, gate: { minPassRate: 0.9 } });
      await until(() => expect(receiver.requests).toHaveLength(1));

      const [event] = receiver.events(secret);
      expect(event).toEqual({
        type: "scorecard.finished",
        timestamp: expect.stringMatching(/^\d{4}-.*Z$/),
        data: expect.objectContaining({
          id,
          status: "COMPLETED",
          url: `${site}/scorecard?id=${id}`,
        }),
      });
      expect(event.data.verdicts).toMatchObject({ pass: 3, fail: 1, passRate: 0.75 });
      expect(event.data.gate.passed).toBe(false);
      expect(event.data.summary).toMatch(
        /"né 😀" completed. Its gate failed.*\nPass rate 75% \(30.1%/,
      );
      expect(() => receiver.events(other.secret)).toThrow("No matching signature");
      expect(await log(other)).toEqual([]);
    });

    test("a pause, a cancel and each move of a tag, even if the scorecard is gone by then", async () => {
      const { secret } = await create();
      const { engine, actor } = kit;
      const { id } = await kit.start(someCases(2), { judges: ["j"], gate: { minPassRate: 0.5 } });
      await pauseScorecard(engine, actor, id);
      await pauseScorecard(engine, actor, id);
      await cancelScorecard(engine, actor, id);
      await deleteScorecard(engine, actor, id);
      const tag = { kind: "judge", tag: "production" } as const;
      await moveTag(engine, actor, { ...tag, ref: "j" });
      await moveTag(engine, actor, { ...tag, ref: "j" });
      await removeTag(engine, actor, { ...tag, name: "j" });
      await sendWhatIsDue();
      expect(receiver.events(secret)).toMatchObject([
        { type: "scorecard.paused", data: { id, statusReason: "Paused by tester.", total: 2 } },
        { type: "scorecard.finished", data: { status: "CANCELLED", gate: { passed: null } } },
        { type: "tag.moved", data: { ...tag, name: "j", version: "1.0.0", previousVersion: null } },
        { type: "tag.moved", data: { version: null, previousVersion: "1.0.0" } },
      ]);
    });

    test("nothing is sent of a change that was rolled back, or of another workspace's", async () => {
      const hook = await create();
      const undone = kit.engine.db.transaction(async (tx) => {
        await alert("undone", tx as never);
        throw new Error("no");
      });
      await expect(undone).rejects.toThrow("no");
      await alert("theirs", kit.engine.db, "_shared");
      await alert("ours");
      await sendWhatIsDue();
      expect(heard(hook)).toEqual(["ours"]);
    });

    test("a receiver that was down gets every event once and in order, from two senders", async () => {
      const hook = await create();
      await receiver.down();
      const texts = Array.from({ length: 12 }, (_, n) => `${n}`);
      for (const text of texts) await alert(text);
      await sendWhatIsDue();
      expect((await log(hook)).slice(0, 2)).toMatchObject([
        { status: "PENDING", responseStatus: null, error: expect.stringContaining("ECONNREFUSED") },
        { status: "PENDING", attempts: 0 },
      ]);
      await receiver.up();
      send();
      send();
      await until(() => expect(heard(hook)).toEqual(texts));
      expect(receiver.requests).toHaveLength(12);
    });

    test("an event that is refused holds no other back, and is tried again as it was", async () => {
      const hook = await create();
      receiver.answer = ({ body }) => (body.includes("first") ? 400 : 200);
      await alert("first");
      await alert("second");
      await sendWhatIsDue();
      expect(heard(hook)).toEqual(["second"]);
      expect((await log(hook))[0].error).toBe("The receiver answered 400: not now");

      // Clear of the limit, because the column rounds to a millisecond.
      await kit.engine.db.query(
        "update webhook_deliveries set queued_at = now() - interval '72 hours 1 minute'",
      );
      await makeDue();
      await sendWhatIsDue();
      const [first] = await log(hook);
      expect(first).toMatchObject({ status: "FAILED", nextAttemptAt: null });

      receiver.answer = () => 204;
      await resendDelivery(kit.engine, kit.actor, first.id);
      await sendWhatIsDue();
      expect(heard(hook)).toEqual(["second", "first"]);
      const tries = receiver.requests.filter(({ headers }) => headers["webhook-id"] === first.id);
      expect(tries.length).toBeGreaterThanOrEqual(3);
      expect(new Set(tries.map(({ body }) => body)).size).toBe(1);
    });

    test("an attempt that died with its process is made again when its time is up", async () => {
      const hook = await create();
      await alert("held");
      expect(await claimDeliveries(kit.engine.db, 10, 60_000)).toHaveLength(1);
      await sendWhatIsDue();
      expect(heard(hook)).toEqual([]);
      await makeDue();
      await sendWhatIsDue();
      expect(await log(hook)).toMatchObject([{ status: "DELIVERED", attempts: 2, error: null }]);
    });

    test("the log forgets what was settled over 30 days ago", async () => {
      const hook = await create();
      for (const [text, days] of [
        ["old", 2],
        ["recent", 29],
        ["new", 0],
      ] as const) {
        await alert(text);
        await sendWhatIsDue();
        await kit.engine.db.query(
          "update webhook_deliveries set attempted_at = attempted_at - $1 * interval '1 day'",
          [days],
        );
      }
      expect((await log(hook)).map(({ event }) => event.text)).toEqual(["recent", "new"]);
    });

    test("a receiver that hangs delays neither another one nor the stop", async () => {
      const slow = await create({ url: `${receiver.url}/slow` });
      const quick = await create();
      receiver.answer = ({ path }) => (path.endsWith("slow") ? new Promise(() => {}) : 200);
      send();
      await alert("one");
      await alert("two");
      await until(() => expect(heard(quick)).toEqual(["one", "two"]));
      await stops.pop()?.(0);
      expect((await log(slow)).map(({ status }) => status)).toEqual(["PENDING", "PENDING"]);
    });

    test("the Slack form is text in which a name calls nobody, and its address is not kept in the clear", async () => {
      const hook = await create({ format: "SLACK", url: `${receiver.url}/T1/token-abcd` });
      await alert("<!channel> & <https://x.example|y>");
      await sendWhatIsDue();
      expect(receiver.events(hook.secret)).toEqual([
        {
          text: `&lt;!channel&gt; &amp; &lt;https://x.example|y&gt;\n<${site}/monitors|Open in Scorecast>`,
        },
      ]);
      const stored = JSON.stringify(await kit.engine.db.query("select * from webhooks"));
      expect(stored).not.toContain("token-");
      expect(stored).not.toContain(hook.secret);
    });

    test("a test is sent once and says what came of it", async () => {
      const { webhook, secret } = await create();
      const tried = (engine = kit.engine) => testWebhook(engine, kit.actor, webhook.id);
      expect(await tried()).toMatchObject({ status: "DELIVERED", responseStatus: 200 });
      expect(receiver.events(secret)).toMatchObject([{ type: "webhook.test" }]);
      receiver.answer = () => 307;
      expect(await tried()).toMatchObject({
        status: "FAILED",
        error: expect.stringContaining("Redirects are not followed"),
      });
      expect((await tried(kit.sibling({ secretKey: randomBytes(32) }))).error).toMatch(/decrypted/);
      expect(receiver.requests.map(({ path }) => path)).toEqual(["/hook", "/hook"]);
      await deleteWebhook(kit.engine, kit.actor, webhook.id);
      await expect(tried()).rejects.toThrow("no webhook with that id");
      await expect(resendDelivery(kit.engine, kit.actor, randomUUID())).rejects.toThrow("no such");
    });

    test("a shared server calls a private address only if the operator allows it", async () => {
      const shared = (allowHosts: string[]) =>
        createEngine(kit.engine.db, { ...kit.engine.config, mode: "shared", allowHosts });
      const [guarded, allowing] = [shared([]), shared([receiver.host])];
      const byName = { url: `http://localhost:${receiver.port}/hook` };
      for (const more of [{}, byName])
        await expect(create(more, guarded)).rejects.toThrow("SCORECAST_ALLOW_HOSTS");

      // The address is checked again at each call.
      const hook = await create({}, allowing);
      await alert("private");
      await sendWhatIsDue(guarded);
      expect((await log(hook))[0].error).toContain("private address");
      const named = await create(byName, allowing);
      expect((await testWebhook(guarded, kit.actor, named.webhook.id)).error).toContain("private");
      expect(receiver.requests).toEqual([]);

      await makeDue();
      await sendWhatIsDue(allowing);
      expect(heard(hook)).toEqual(["private"]);
      await Promise.all([guarded.outbound.close(), allowing.outbound.close()]);
    });

    test("bad input is refused with its remedy, and stores nothing", async () => {
      for (const [more, message] of [
        [{ url: `${receiver.host}/hook` }, "Give a whole address"],
        [{ url: `http://a:b@${receiver.host}` }, "name and password"],
        [{ events: ["tag.moved", "scorecard.done"] }, "Choose from scorecard.finished"],
        [{ events: [] }, "Leave the list out"],
      ] as const)
        await expect(create(more)).rejects.toThrow(message);
      expect(await listWebhooks(kit.engine, kit.actor)).toEqual([]);
    });
  });
});
