import {
  applyBundle,
  monitorNotice,
  moveTag,
  startMonitor,
  stopMonitor,
  windowGroups,
  windowOf,
} from "@scorecast/engine";
import { expect, test } from "vitest";
import { embeddedDatabase } from "../../../../tools/testing/databases.ts";
import { monitorKit } from "../../../../tools/testing/monitor-kit.ts";
import { answered, times } from "../../../../tools/testing/otlp-traces.ts";
import { turnstile, until } from "../../../../tools/testing/run-kit.ts";

const kit = monitorKit(embeddedDatabase);
const say = (count, answer) => kit.send(times(count, () => answered(answer)));
const eventsReach = (id, wanted) =>
  until(async () => expect((await kit.events(id)).slice(1)).toMatchObject(wanted));
const apply = (bundle) => applyBundle(kit.engine, kit.actor, bundle);
const start = (ref) => startMonitor(kit.engine, kit.actor, { ref });
const judge = (id, version, more = {}) => ({
  id,
  version,
  kind: "model",
  model: "m",
  rubric: `Rule ${version}`,
  ...more,
});

test("a drop is one alert with examples, and a stop ends it without a recovery", async () => {
  const id = await kit.monitor({ alert: { minPassRate: 0.9 } });
  await kit.scorer();
  const failed = await say(30, "so wrong");
  await kit.totalsReach(id, { scored: 30 });
  const [, alert, ...more] = await kit.events(id);
  expect(more).toEqual([]);
  expect(alert).toMatchObject({
    subject: "QUALITY",
    endedAt: null,
    evidence: { passed: 0, failed: 8 },
  });
  for (const { traceId, reason } of alert.evidence.examples)
    expect([failed.includes(traceId), reason]).toEqual([true, "judge:j: A scripted ruling."]);

  await start(id);
  await stopMonitor(kit.engine, kit.actor, id);
  await eventsReach(id, [{ kind: "ALERT", endedAt: expect.any(Date) }, { kind: "STOPPED" }]);
});

test("what spoke for a recovery is no evidence of a drop, once minPassRate is lowered", async () => {
  const graders = [{ id: "answer-match", config: { mode: "contains", expect: "fine" } }];
  const spec = (minPassRate) => ({ graders, judges: [], settleSec: 0, alert: { minPassRate } });
  const id = await kit.monitor(spec(0.9));
  await kit.scorer();
  await say(8, "so wrong");
  await eventsReach(id, [{ kind: "ALERT" }]);
  // As a long time at 88% leaves it: better than a drop, and not yet recovered.
  const gathered = { evidence: 30, passed: 880, failed: 120, recent: "" };
  await kit.engine.db.query(
    "update monitors set state = jsonb_set(state::jsonb, '{test}', $2) where name = $1",
    [id, JSON.stringify(gathered)],
  );
  await apply({ monitors: [{ id, ...spec(0.8) }] });
  await start(id);
  await say(1, "fine");
  await kit.totalsReach(id, { scored: 9 });
  expect((await kit.events(id)).map(({ kind }) => kind)).toEqual(["STARTED", "ALERT", "CHANGED"]);
});

test("a burst's crashes do not overtake the traces that wait for their judge", async () => {
  const id = await kit.monitor({ alert: { minPassRate: 0.9 } });
  const replies = turnstile();
  kit.models.reset(replies.pass);
  await kit.scorer(128);
  const crashes = (n) => n % 11 === 10;
  const idOf = (n) => (n + 1).toString(16).padStart(32, "0");
  await kit.send(
    times(99, (n) =>
      answered(crashes(n) ? "" : "fine", { id: idOf(n), ...(crashes(n) && { error: "Down" }) }),
    ),
  );
  await until(() => expect(kit.models.inFlight).toBeGreaterThanOrEqual(30));
  replies.admit();
  await kit.totalsReach(id, { verdicts: { pass: 90, fail: 9 } });
  expect((await kit.events(id)).slice(1)).toEqual([]);
});

test("a crash, which costs nothing, does not let a burst pass the budget", async () => {
  const id = await kit.monitor({ budgetUsdPerDay: 0.003 });
  await kit.scorer();
  await kit.send([answered("", { error: "Down" })]);
  await kit.totalsReach(id, { scored: 1 });
  await say(16, "fine");
  await kit.totalsReach(id, { sampled: 17, waiting: 0 });
  expect(kit.models.calls).toBe(3);
});

test("silence alerts, and so do traces that nothing measures, which are no drop", async () => {
  const graders = [{ id: "answer-match", config: { mode: "contains", expect: "fine" } }];
  const quiet = await kit.monitor({ alert: { noTrafficSec: 0.2 } });
  await eventsReach(quiet, [{ kind: "ALERT", subject: "TRAFFIC" }]);

  const alert = { minPassRate: 0.9, noScoresSec: 0.2 };
  const id = await kit.monitor({ graders, required: ["judge:j"], alert });
  kit.models.reply = () => ({ status: 401 });
  await kit.scorer();
  await say(20, "so wrong");
  await kit.totalsReach(id, {
    coverage: 0,
    verdicts: { fail: 20 },
    causes: [{ code: "PROVIDER_ERROR" }],
    warnings: [],
  });
  await say(5, "fine");
  await kit.totalsReach(id, {
    verdicts: { fail: 20, undecided: 5, passRate: 0 },
    warnings: [expect.stringMatching(/too low\. It counts 20 traces .* between 0% and 20%/)],
  });
  await eventsReach(id, [{ kind: "ALERT", subject: "COVERAGE" }]);
  expect((await kit.events(quiet))[2]).toMatchObject({ kind: "RECOVERED", subject: "TRAFFIC" });

  kit.models.reset();
  await say(1, "fine");
  await eventsReach(id, [{ kind: "ALERT" }, { kind: "RECOVERED", subject: "COVERAGE" }]);
});

test("an outage is sat out, and said", async () => {
  const id = await kit.monitor();
  kit.models.reply = () => ({ status: 503 });
  await kit.scorer();
  await say(8, "fine");
  await until(async () =>
    expect(await monitorNotice(kit.engine, await kit.readMonitor(id))).toMatch(/503/),
  );
  kit.models.reset();
  await kit.totalsReach(id, { coverage: 1, verdicts: { pass: 8 } });
});

test("a judge named by a tag follows it, and one named by its id stays", async () => {
  await apply({ ...kit.judgeBundle(), judges: [judge("tagged", "1"), judge("bare", "1")] });
  const tag = (ref) => moveTag(kit.engine, kit.actor, { kind: "judge", ref, tag: "production" });
  await tag("tagged@1");
  const id = await kit.monitor({ judges: ["tagged@production", "bare"] }, {});
  await kit.scorer();
  await apply({ judges: [judge("tagged", "2"), judge("bare", "2")] });
  await tag("tagged@2");
  const message = "Now uses judge tagged@2.0.0, in place of judge tagged@1.0.0.";
  await eventsReach(id, [{ kind: "CHANGED", message }]);
  await say(1, "fine");
  await kit.totalsReach(id, { scored: 1 });
  expect(kit.models.requests.map(({ prompt }) => /Rule \d/.exec(prompt)[0])).toEqual([
    "Rule 2",
    "Rule 1",
  ]);
});

test("a rubric's tag moves the rubric alone, and not the judge that names it", async () => {
  const rubric = (version) => ({ id: "tone", version, text: `Tone ${version}` });
  const holder = (version) => judge("holder", version, { rubric: { id: "tone", version: "live" } });
  const tag = (ref) => moveTag(kit.engine, kit.actor, { kind: "rubric", ref, tag: "live" });
  await apply({ ...kit.judgeBundle(), rubrics: [rubric("1")] });
  await tag("tone@1");
  const id = await kit.monitor({ judges: ["holder"] }, { judges: [holder("1")] });
  await apply({ rubrics: [rubric("2")], judges: [{ ...holder("2"), description: "A trial" }] });
  await tag("tone@2");
  const message = "Now uses rubric tone@2.0.0, in place of rubric tone@1.0.0.";
  await eventsReach(id, [{ kind: "CHANGED", message }]);
});

test("a missing judge is skipped with a warning, until it is registered", async () => {
  const id = await kit.monitor({ judges: ["later"] });
  expect((await kit.readMonitor(id)).warnings).toEqual([expect.stringMatching(/JUDGE_NOT_FOUND/)]);
  await apply({ judges: [judge("later", "1")] });
  await eventsReach(id, [{ kind: "CHANGED", message: expect.stringMatching(/judge later@1.0.0/) }]);
  expect((await kit.readMonitor(id)).warnings).toEqual([]);
});

test("what can never work is refused, and nothing is started", async () => {
  const models = [
    { id: "free", provider: "openai", model: "x", baseUrl: kit.models.openaiBaseUrl },
  ];
  const judges = [judge("pair", "1", { kind: "pairwise" }), judge("free", "1", { model: "free" })];
  await apply({ ...kit.judgeBundle(), models, judges });
  await expect(kit.monitor({ judges: ["pair"] }, {})).rejects.toThrow(/compares two outputs/);
  await expect(kit.monitor({ judges: ["free"], budgetUsdPerDay: 1 }, {})).rejects.toThrow(/price/);
  await expect(kit.monitor({ judges: [] }, {})).rejects.toThrow(/nothing to score/);
  await expect(kit.monitor({ sample: 10 }, {})).rejects.toThrow(/sample: Give a share/);
  await expect(kit.monitor({ alert: { minPassRate: 90 } }, {})).rejects.toThrow(/such as 0.9/);
  expect(await kit.engine.db.query("select from monitors where plan is not null")).toEqual([]);
});

test("a split by something like a user's id keeps a bounded number of values", async () => {
  const id = await kit.monitor({ splitBy: ["user"], sample: 1e-9 });
  await kit.send(times(70, (n) => answered("fine", { attributes: { user: `u${n}` } })));
  await kit.totalsReach(id, { seen: 70 });
  const groups = await windowGroups(
    kit.engine,
    windowOf(await kit.readMonitor(id), "HOUR"),
    "user",
  );
  expect(groups).toHaveLength(51);
  expect(groups[0]).toMatchObject({ value: "(other values)", figures: { seen: 20 } });
});
