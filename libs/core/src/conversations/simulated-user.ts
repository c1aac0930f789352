import type { UserMessage } from "../harness/observation.ts";
import { canonicalJson } from "../json.ts";
import { renderHarnessTemplate } from "../parsing/template.ts";
import type { ModelReply, ModelRequest } from "../ports.ts";
import type { Pin } from "../scorers/pinned.ts";
import { substance } from "../scorers/scorer-kind.ts";
import { NotMeasured } from "../scores/score.ts";
import { type Case, harnessInput, type Message } from "../specs/case.ts";
import { textWithoutReasoning } from "../traces/without-reasoning.ts";

export interface SimulatedUser {
  player: Pin<"model" | "harness">;
  /** A template, with a harness's placeholders. */
  instructions: string;
  /** Of the whole conversation, the case's own turns included. */
  maxTurns: number;
}

/** Equal where two runs' users are told the same and played by the same. */
export function userIdentity({ player, instructions, maxTurns }: SimulatedUser): string {
  const model = player.kind === "harness" ? player.model : undefined;
  return canonicalJson([substance(player), substance(model ?? undefined), instructions, maxTurns]);
}

export const usersDiffer =
  "These runs differ in their simulated user (its model, instructions or most turns), so a gap may come from the user.";

const doneMark = /\[done\]/gi;

const briefing = `You play a user who is chatting with an assistant. Write only your next message, \
as that user would type it. Never play the assistant. Tell what you know as it is needed, and \
invent nothing. When you have what you came for, or cannot get it, reply with only [DONE].`;

/** To its own model the user is the assistant, so the roles are swapped. */
export function userRequest(
  { instructions }: SimulatedUser,
  item: Case,
  trial: number,
  history: readonly Message[],
): ModelRequest {
  const own = renderHarnessTemplate(instructions, { input: harnessInput(item, trial) });
  const swapped = history
    .filter(({ role }) => role === "user" || role === "assistant")
    .map(({ role, content }) => ({ role: role === "user" ? "assistant" : "user", content }));
  const greeting =
    swapped[0]?.role === "user" ? [] : [{ role: "user", content: "How can I help?" }];
  const system = { role: "system", content: `${briefing}\n\n# Your part\n${own}` };
  return { messages: [system, ...greeting, ...swapped] };
}

/** Undefined once the user has left. Throws `NotMeasured` for a reply that no agent could answer. */
export function readUserReply({ text, stop }: ModelReply): UserMessage | undefined {
  if (stop === "refused") throw new NotMeasured("REFUSED", "It refused.");
  if (stop === "truncated")
    throw new NotMeasured("TRUNCATED", "Its message was cut off. Raise the model's maxTokens.");
  const said = textWithoutReasoning(text).trim();
  const content = said.replace(doneMark, "").trim();
  const last = content !== said;
  // "Yes, go ahead. [DONE]" must still reach the agent.
  if (/[\p{L}\p{N}]/u.test(content) || (content && !last)) return { content, last };
  if (last) return undefined;
  throw new NotMeasured("PROVIDER_ERROR", "It wrote an empty message.");
}
