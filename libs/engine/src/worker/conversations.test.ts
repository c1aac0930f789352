import { usersDiffer } from "@scorecast/core";
import { describe, expect, test } from "vitest";
import { verdictFor } from "../../../../tools/model-server/index.ts";
import { databases } from "../../../../tools/testing/databases.ts";
import { runKit, turnstile, until } from "../../../../tools/testing/run-kit.ts";
import {
  cancelScorecard,
  compareStored,
  leaderboardOf,
  listScorecards,
  previewJudge,
  rescoreScorecard,
  resumeScorecard,
  retryScorecard,
  tryJudge,
} from "../index.ts";

describe("a conversation", () => {
  const kit = runKit(databases[0]);
  const turns = [1, 2, 3].map((n) => ({ content: `message ${n}`, expected: `reply ${n}` }));
  const cases = [{ id: "chat", turns }];
  const run = { harness: "bot", graders: [{ id: "answer-match" }] };
  const bundle = (judge = {}) => ({
    ...kit.judgeBundle(judge),
    harnesses: ["bot", "rival"].map((id) => ({ id, kind: "model", model: "m" })),
  });
  const turnOf = ({ body }) => (body.messages.length + 1) / 2;
  const reply = (call) => `reply ${turnOf(call)}`;
  const verdictsOf = ({ results }) => results.map(({ verdict }) => verdict);

  test("that was cancelled is never scored by its first turns, and a retry plays it again", async () => {
    await kit.worker();
    const gate = turnstile();
    kit.models.reset(async (call) => (await gate.pass()) ?? reply(call));
    gate.admit(2);
    const { id } = await kit.start(cases, run, bundle());
    await until(() => expect(kit.models.requests).toHaveLength(3));
    await cancelScorecard(kit.engine, kit.actor, id);
    await kit.reach({ id }, "CANCELLED");

    const settings = { graders: [{ id: "answer-match", config: { expect: "reply 2" } }] };
    const rescored = await rescoreScorecard(kit.engine, kit.actor, id, { settings });
    expect(verdictsOf(await kit.reach(rescored.scorecard))).toEqual(["UNDECIDED"]);

    kit.models.reset(reply);
    const retried = await retryScorecard(kit.engine, kit.actor, id);
    expect(verdictsOf(await kit.reach(retried.scorecard))).toEqual(["PASS"]);
    expect(kit.models.requests.map(turnOf)).toEqual([1, 2, 3]);
    gate.admit();
  });

  test("that its budget paused goes on at the next turn", async () => {
    await kit.worker();
    kit.models.reset(reply);
    const started = await kit.start(cases, { ...run, budgetUsd: 0.0015 }, bundle());
    await kit.reach(started, "PAUSED");
    expect(kit.models.requests.length).toBeLessThan(3);
    await resumeScorecard(kit.engine, kit.actor, started.id, 1);
    expect(verdictsOf(await kit.reach(started))).toEqual(["PASS"]);
    expect(kit.models.requests.map(turnOf)).toEqual([1, 2, 3]);
  });

  test("in a repo keeps each turn's files, also for a re-score", async () => {
    await kit.worker();
    const command = ["sh", "-c", 'echo "$1" > "file$1"; rm -f old; echo $(ls)', "sh", "{{turn}}"];
    const env = { kind: "repo", files: { old: "" } };
    const said = [
      { content: "a", expected: "file1" },
      { content: "b", expected: "file1 file2" },
    ];
    const check = { id: "command", config: { command: ["sh", "-c", 'test "$(cat *)" = "1\n2"'] } };
    const card = await kit.run(
      [{ id: "repo", turns: said, env }],
      { harness: "writer", graders: [...run.graders, check] },
      { harnesses: [{ id: "writer", kind: "command", command }] },
    );
    const again = await rescoreScorecard(kit.engine, kit.actor, card.id, { settings: {} });
    for (const { results } of [card, await kit.reach(again.scorecard)])
      expect(results[0].scores).toMatchObject([{ pass: true }, { pass: true }]);
  });

  test("is skipped by a pairwise judge, and a judge of each turn is tried on each", async () => {
    await kit.worker();
    kit.models.reset(reply);
    const against = { outputs: [{ caseId: "chat", output: "other" }] };
    const card = await kit.run(
      cases,
      { ...run, judges: ["j"], against },
      bundle({ kind: "pairwise" }),
    );
    expect(card.results[0].scores[1].code).toBe("UNSUPPORTED");

    kit.models.reset((call) => verdictFor(call));
    const draft = { kind: "model", model: "m", rubric: "Polite.", eachTurn: true };
    const request = { draft, scorecardId: card.id, caseId: "chat" };
    await tryJudge(kit.engine, kit.actor, request);
    const { text } = await previewJudge(kit.engine, kit.actor, request);
    expect(kit.models.requests).toHaveLength(3);
    expect(kit.models.requests[2].prompt).toContain(text);
  });

  test("with another simulated user is compared and ranked with a warning", async () => {
    await kit.worker();
    kit.models.reset(() => "Hello");
    const talk = (harness, instructions) =>
      kit.run(
        [{ id: "goal", task: "Hi", expected: "Hello" }],
        { ...run, harness, user: { model: "customer", instructions, maxTurns: 2 } },
        {
          ...bundle(),
          models: ["m", "customer"].map((id) => ({ ...bundle().models[0], id })),
        },
      );
    const warnings = async (baseline, candidate) => {
      const { versionId: id, ...dataset } = candidate.plan.dataset;
      const { boards } = await leaderboardOf(kit.engine, kit.actor, { id, ...dataset });
      const compared = await compareStored(kit.engine, baseline, candidate);
      return [compared.warnings, boards[0].warnings].map((all) => all.includes(usersDiffer));
    };
    const kind = await talk("bot", "Be kind.");
    expect(await warnings(kind, await talk("rival", "Be kind."))).toEqual([false, false]);
    expect(await warnings(kind, await talk("rival", "Be rude."))).toEqual([true, true]);

    const { versionId } = kind.plan.user.player;
    expect((await listScorecards(kit.engine, kit.actor, { versionId }, {})).nodes).toHaveLength(3);
  });
});
