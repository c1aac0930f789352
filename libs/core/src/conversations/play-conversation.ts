import { scriptOf } from "../cases/turns.ts";
import { requireObservationFits } from "../harness/build-observation.ts";
import type { Observation, UserMessage } from "../harness/observation.ts";
import { placeholdersIn } from "../parsing/template.ts";
import type { ModelReply, ModelRequest } from "../ports.ts";
import { InvalidSpec } from "../problems.ts";
import { NotMeasured } from "../scores/score.ts";
import { type Case, type Message, taskOf } from "../specs/case.ts";
import { addTurn, historyOf, noTurns } from "../traces/transcript.ts";
import { readUserReply, type SimulatedUser, userRequest } from "./simulated-user.ts";

export interface Players {
  /** Answers one turn. Its `task` is the user's new message, which also ends its `messages`. */
  agent(turn: Case, soFar: Observation): Promise<Observation>;
  user?: (SimulatedUser & { ask(request: ModelRequest): Promise<ModelReply> }) | undefined;
  /** Stores what there is so far, from which a later call can go on. */
  keep(unfinished: Observation): Promise<void>;
}

/** What holds if the conversation never goes on, as after a cancel. */
const notFinished = {
  code: "NO_OUTPUT",
  reason: "The conversation was not played to its end. Retry plays it again.",
  blame: "outside",
} as const;

/** Plays the case's turns, and then lets the simulated user go on. A failure is an observation too. */
export async function playConversation(
  item: Case,
  trial: number,
  { agent, user, keep }: Players,
  kept: Observation = noTurns(),
): Promise<Observation> {
  const { opening, script } = scriptFor(item, user);
  const length = Math.max(script.length, user?.maxTurns ?? 0);
  const { unfinished, failure: _, ...stored } = kept;
  let soFar: Observation = stored;
  let next = unfinished?.next;

  for (let turn = stored.turns?.length ?? 0; turn < length; turn++) {
    const history = [...opening, ...historyOf(soFar)];
    next ??= script[turn];
    if (!next && user) {
      try {
        next = readUserReply(await user.ask(userRequest(user, item, trial, history)));
        if (!next && turn === 0)
          throw new NotMeasured(
            "PROVIDER_ERROR",
            "It left without a word. Check its instructions.",
          );
      } catch (error) {
        if (!(error instanceof NotMeasured)) throw error;
        const reason = `The simulated user failed in turn ${turn + 1}. ${error.reason}`;
        return { ...soFar, failure: { code: error.code, reason, blame: "outside" } };
      }
      if (next) await keep({ ...soFar, failure: notFinished, unfinished: { next } });
    }
    if (!next) break;

    const messages = [...history, { role: "user", content: next.content }];
    const reply = await agent({ ...item, turns: undefined, task: next.content, messages }, soFar);
    soFar = withinLimit(soFar, addTurn(soFar, next.content, reply));
    if (soFar.failure || next.last || turn + 1 === length) break;
    next = undefined;
    await keep({ ...soFar, failure: notFinished, unfinished: {} });
  }
  return soFar;
}

/** What was said before the first turn, and the user's messages that the case fixes. */
export function scriptFor(
  item: Case,
  user?: Pick<SimulatedUser, "instructions">,
): { opening: Message[]; script: UserMessage[] } {
  const { messages = [], task, vars } = item;
  if (item.turns) return { opening: messages, script: scriptOf(item) };
  const last = messages.at(-1);
  if (last?.role === "user") return { opening: messages.slice(0, -1), script: [last] };
  // Such a task is the user's goal, which is not for the agent to read.
  const isGoal =
    placeholdersIn(user?.instructions ?? "").includes("task") ||
    task === taskOf({ messages, vars });
  return { opening: messages, script: isGoal ? [] : [{ content: task }] };
}

function withinLimit(before: Observation, after: Observation): Observation {
  try {
    requireObservationFits(after);
    return after;
  } catch (error) {
    if (!(error instanceof InvalidSpec)) throw error;
    const reason = `The conversation is too long at turn ${after.turns?.length}. ${error.message}`;
    return { ...before, failure: { code: "HARNESS_FAILED", reason, blame: "outside" } };
  }
}
