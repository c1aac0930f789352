import { describe, expect, test } from "vitest";
import { NotMeasured } from "../scores/score.ts";
import { addTurn, noTurns } from "../traces/transcript.ts";
import { playConversation } from "./play-conversation.ts";
import { scoreTurns, turnsToScore } from "./score-turns.ts";

const reply = (output, more = {}) => ({ output, trace: [], snapshot: {}, ...more });
const message = (role, content) => ({ type: "message", role, content });
const goal = { id: "c", task: "goal: a refund", vars: { goal: "a refund" } };

/** An agent that numbers its replies, and a user that says these things in order. */
async function play(
  item,
  says,
  { maxTurns = 8, kept = undefined, instructions = "{{vars.goal}}" } = {},
) {
  const log = { turns: [], asked: [], kept: [] };
  const ask = async (request) => {
    const next = says[log.asked.push(request.messages) - 1];
    if (next instanceof Error) throw next;
    return typeof next === "string" ? { text: next, stop: "end" } : next;
  };
  const players = {
    agent: async (turn) => reply(`<think>hm</think>reply ${log.turns.push(turn)}`),
    user: says && { instructions, maxTurns, ask },
    keep: async (soFar) => void log.kept.push(structuredClone(soFar)),
  };
  return { ...log, observation: await playConversation(item, 0, players, kept) };
}

describe("playing", () => {
  test("each turn gets the history without reasoning, and none of the turns to come", async () => {
    const messages = [{ role: "system", content: "Be brief." }];
    const { turns, observation } = await play({ id: "c", task: "", messages, turns: ["a", "b"] });
    expect(turns[1]).toEqual({
      id: "c",
      task: "b",
      messages: [
        ...messages,
        { role: "user", content: "a" },
        { role: "assistant", content: "reply 1" },
        { role: "user", content: "b" },
      ],
    });
    expect(observation.output).toBe("<think>hm</think>reply 2");
    expect([observation.failure, observation.unfinished]).toEqual([undefined, undefined]);
  });

  test.each([
    ["only vars", goal, "{{vars.goal}}", "Hello"],
    ["a task that is its goal", { id: "c", task: "Get a refund" }, "{{task}}", "Hello"],
    ["a task of its own", { ...goal, task: "My bike broke" }, "{{vars.goal}}", "My bike broke"],
  ])("who opens a case with %s", async (_, item, instructions, first) => {
    const { turns } = await play(item, ["Hello"], { maxTurns: 1, instructions });
    expect(turns.map(({ task }) => task)).toEqual([first]);
  });

  test.each([
    [["Hi", "[DONE]"], ["Hi"]],
    [["Hi", '"[done]".'], ["Hi"]],
    [
      ["Hi", "Yes, do. [DONE]"],
      ["Hi", "Yes, do."],
    ],
    [
      ["1", "2", "3", "4"],
      ["1", "2", "3"],
    ],
  ])("a user who writes %j has said %j", async (says, heard) => {
    const { observation } = await play(goal, says, { maxTurns: 3 });
    expect(observation.turns.map(({ user }) => user)).toEqual(heard);
    expect(observation.failure).toBeUndefined();
  });

  test.each([
    [["Hi", new NotMeasured("TIMEOUT", "Slow.")], "TIMEOUT"],
    [["Hi", { text: "I wa", stop: "truncated" }], "TRUNCATED"],
    [["Hi", " "], "PROVIDER_ERROR"],
    [["[DONE]"], "PROVIDER_ERROR"],
  ])("the user's fault is not the agent's: %j", async (says, code) => {
    const { observation } = await play(goal, says);
    expect(observation.failure).toMatchObject({ code, blame: "outside" });
  });

  test("going on from a stored message of the user's does not ask for it again", async () => {
    const { kept } = await play(goal, ["Hi", "More", "[DONE]"]);
    expect(kept.every(({ failure }) => failure.blame === "outside")).toBe(true);
    const { turns, asked } = await play(goal, ["[DONE]"], { kept: kept[2] });
    expect([turns.map(({ task }) => task), asked.length]).toEqual([["More"], 1]);
  });

  test("a trace that repeats the earlier turns counts their tool calls once", () => {
    const first = [
      message("user", "a"),
      { type: "tool_call", name: "find" },
      message("assistant", "OK"),
    ];
    const second = [...first, message("user", "b"), message("assistant", "OK")];
    const once = addTurn(noTurns(), "a", reply("OK", { trace: first, costUsd: 1 }));
    const twice = addTurn(once, "b", reply("OK", { trace: second, costUsd: 2 }));
    expect([twice.trace, twice.costUsd]).toEqual([second, 3]);
    expect(addTurn(twice, "c", reply("OK")).costUsd).toBeUndefined();
  });
});

describe("scoring each turn", () => {
  const item = {
    id: "c",
    task: "",
    turns: [{ content: "a", expected: "1" }, "b", "c"],
    expected: "3",
  };
  const trace = ["a", "b", "c"].flatMap((said) => [
    message("user", said),
    message("assistant", said + said),
  ]);
  const whole = { case: item, observation: reply("cc", { trace }) };

  test("a recorded chat gives each turn its own answer and expectation", () => {
    const turns = turnsToScore(whole, false);
    expect(turns.map((turn) => [turn.observation.output, turn.case.expected])).toEqual([
      ["aa", "1"],
      ["bb", undefined],
      ["cc", "3"],
    ]);
    expect(turns[1].case.task).toBe("user: a\n\nassistant: aa\n\nuser: b");
  });

  test("the chat before the first turn is no turn, also if it was recorded", () => {
    const messages = [
      { role: "user", content: "hi" },
      { role: "assistant", content: "hello" },
    ];
    const all = [...messages.map(({ role, content }) => message(role, content)), ...trace];
    const scored = { case: { ...item, messages }, observation: reply("cc", { trace: all }) };
    const [first] = turnsToScore(scored, false);
    expect([first.observation.output, first.case.expected]).toEqual(["aa", "1"]);
  });

  const measured = (value) => ({ metric: "m", status: "MEASURED", value, pass: value >= 0.5 });
  const skip = { metric: "m", status: "SKIPPED", code: "NOT_APPLICABLE", reason: "" };
  const error = { metric: "m", status: "ERROR", code: "TIMEOUT", reason: "Slow." };
  const join = async (kind, scores, scored = whole) => {
    const next = async () => ({ scores: [scores.shift()] });
    const turns = turnsToScore(scored, false);
    return (await scoreTurns(scored, turns, [{ metric: "m", kind }], next)).scores[0];
  };

  test.each([
    ["PASS_FAIL", [measured(1), skip, measured(1)], { value: 1, pass: true }],
    ["PASS_FAIL", [measured(0), skip, measured(1)], { value: 0, pass: false }],
    ["PASS_FAIL", [measured(0), error, measured(1)], { value: 0, pass: false }],
    ["PASS_FAIL", [measured(1), error, measured(1)], { code: "TIMEOUT", reason: "Turn 2: Slow." }],
    ["PASS_FAIL", [skip, skip, skip], { code: "NOT_APPLICABLE" }],
    ["NUMERIC", [measured(1), measured(0.25), measured(1)], { value: 0.75, pass: false }],
    ["NUMERIC", [measured(0), error, measured(1)], { code: "TIMEOUT" }],
  ])("%s %#", async (kind, scores, joined) => {
    expect(await join(kind, scores)).toMatchObject(joined);
  });

  test("a last reply alone does not pass for the whole conversation", async () => {
    const lastOnly = { case: item, observation: reply("3") };
    expect(await join("PASS_FAIL", [measured(1)], lastOnly)).toMatchObject({ code: "NO_OUTPUT" });
  });
});
