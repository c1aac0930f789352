import { liveJobs } from "@scorecast/core";
import { readRunControls } from "@scorecast/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, someCases, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import { createWorkspace } from "../index.ts";

const judged = { judges: ["j"], cache: false };
const huge = { ...judged, concurrency: 1000 };

describe.each(databases)("sharing workers on $name", (database) => {
  describe.skipIf(database.skip)("fairly", () => {
    const kit = runKit(database);
    const jobsOf = async (card) => liveJobs((await readRunControls(kit.engine.db, card)).work);

    test("another workspace's run waits for a few calls of a busy one, not for its runs", async () => {
      await kit.worker("default", 4);
      const gate = turnstile();
      kit.models.reply = ({ prompt }) => (prompt.includes("urgent") ? undefined : gate.pass());
      for (let runs = 0; runs < 4; runs++) await kit.start(someCases(200), huge);

      const { actor } = kit;
      onTestFinished(() => void Object.assign(kit, { actor }));
      await createWorkspace(kit.sibling({ mode: "shared" }), actor, "other");
      kit.actor = { ...actor, workspaceId: "other" };
      const small = await kit.start([{ id: "1", task: "urgent", expected: "x" }], judged);
      gate.admit(20);
      expect((await kit.reach(small)).settled).toBe(1);
    });

    test("a run whose provider is down leaves the slots to others, and loses nothing", async () => {
      await kit.worker("default", 4);
      kit.models.reply = () => ({ status: 500 });
      const waiting = await kit.start(someCases(20), huge);
      await until(async () => expect((await kit.read(waiting)).statusReason).toMatch(/^Waiting/));
      const other = await kit.run(someCases(2), { graders: [{ id: "answer-match" }] });
      expect(other.verdicts.pass).toBe(2);
      await until(async () => expect(await jobsOf(waiting)).toBe(1));
      expect((await kit.read(waiting)).status).toBe("RUNNING");

      kit.models.reset();
      expect((await kit.reach(waiting)).metrics[0].measured).toBe(20);
    });

    test("the slots of another runtime do not let a run fill its own runtime's queue", async () => {
      await Promise.all([kit.worker("default", 64), kit.worker("gpu", 2)]);
      kit.models.reply = () => ({ hang: true });
      expect(await jobsOf(await kit.start(someCases(200), { ...huge, runtime: "gpu" }))).toBe(4);
    });

    test.each([
      ["wait for outputs", { open: true }],
      ["wait on another runtime", { runtime: "idle" }],
    ])("scorecards that %s take no share from a run", async (_name, waiting) => {
      await (await kit.worker("idle", 1)).stop();
      await kit.worker("default", 4);
      kit.models.reply = () => ({ hang: true });
      for (let runs = 0; runs < 4; runs++) await kit.start(someCases(1), { ...judged, ...waiting });
      expect(await jobsOf(await kit.start(someCases(20), judged))).toBe(4);
      await until(() => expect(kit.models.inFlight).toBe(4));
    });
  });
});
