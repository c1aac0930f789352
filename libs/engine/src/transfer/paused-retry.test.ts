import { expect, test } from "vitest";
import { embeddedDatabase } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import {
  createWorkspace,
  deleteScorecard,
  exportWorkspace,
  importWorkspace,
  pauseScorecard,
  resumeScorecard,
  retryScorecard,
} from "../index.ts";

const kit = runKit(embeddedDatabase);

test("an imported retry keeps the scores of a parent that was deleted before the export", async () => {
  const { engine, actor } = kit;
  const verdict = JSON.stringify({ reason: "So.", score: 1, pass: true });
  kit.models.reset(({ prompt }) => (prompt.includes("task 1.") ? "No verdict" : verdict));
  const worker = await kit.worker();
  const parent = await kit.run(someCases(5), { judges: ["j"], cache: false, name: "retried" });
  await worker.stop();
  const { scorecard: retry } = await retryScorecard(engine, actor, parent.id);
  await pauseScorecard(engine, actor, retry.id);
  await deleteScorecard(engine, actor, parent.id);

  const { file } = await exportWorkspace(engine, actor);
  await createWorkspace(kit.sibling({ mode: "shared" }), actor, "copy");
  kit.actor = { ...actor, workspaceId: "copy" };
  await importWorkspace(engine, kit.actor, file.read()).finally(file.close);

  kit.models.reset(() => verdict);
  await kit.worker();
  await resumeScorecard(engine, kit.actor, "retried");
  expect((await kit.reach({ id: "retried" })).verdicts).toMatchObject({ pass: 5, undecided: 0 });
  expect(kit.models.calls).toBe(1);
});
