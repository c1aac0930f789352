import { expect, test } from "vitest";
import { databases, serverDatabase } from "../../../../tools/testing/databases.ts";
import { runKit, someCases } from "../../../../tools/testing/run-kit.ts";
import { deleteScorecard, deleteWarning, listAuditEntries, sweep } from "../index.ts";

const kit = runKit(serverDatabase.skip ? databases[0] : serverDatabase);
const run = (settings) =>
  kit.run(someCases(2), { graders: [{ id: "answer-match" }], ...settings }, {});
const gated = (baseline, more = {}) => run({ name: "pr", gate: { baseline }, ...more });
const remove = ({ id }) => deleteScorecard(kit.engine, kit.actor, id);
const warningsOf = (...cards) => Promise.all(cards.map((card) => deleteWarning(kit.engine, card)));
const deletion = (name) => `The baseline "${name}" was deleted by tester on 20`;

test("a baseline warns before it is deleted, and later gates say who deleted it", async () => {
  await kit.worker();
  const [older, main] = [await run({ name: "main" }), await run({ name: "main" })];
  expect(await warningsOf(main)).toEqual([null]);
  const pr = await gated("main");
  expect(await warningsOf(older, main, pr)).toEqual([
    null,
    expect.stringContaining('the baseline "main"'),
    null,
  ]);

  await remove(main);
  expect((await gated("main")).warnings).toEqual([
    expect.stringMatching(`^${deletion("main")}.*an older one`),
  ]);
  await remove(older);
  await expect(gated("main")).rejects.toThrow(deletion("main"));
  expect((await gated("main", { allowMissingBaseline: true })).warnings).toEqual([
    expect.stringMatching(`^${deletion("main")}.*no comparison`),
  ]);
  await run({ name: "main" });
  expect((await gated("main")).warnings).toEqual([]);
});

test("so does one that is named by its id, and one that retention takes", async () => {
  await kit.worker();
  const [release, nightly] = [await run({ name: "release" }), await run({ name: "nightly" })];
  await gated(release.id);
  expect(await warningsOf(release)).toEqual([expect.stringContaining("names its id")]);
  await remove(release);
  await expect(gated(release.id)).rejects.toThrow(deletion(release.id));

  await kit.engine.db.query(
    "update scorecards set finished_at = now() - interval '2 days' where id = $1",
    [nightly.id],
  );
  const retaining = kit.sibling({ retentionDays: 1 });
  await Promise.all([sweep(retaining), sweep(retaining)]);
  const { nodes } = await listAuditEntries(kit.engine, kit.actor, { search: "retention" });
  expect(nodes).toMatchObject([{ action: "scorecard.deleted", target: `nightly (${nightly.id})` }]);
  await expect(gated("nightly")).rejects.toThrow("was deleted by retention");
});
