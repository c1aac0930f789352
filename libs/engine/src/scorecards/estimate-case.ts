import {
  type Case,
  caseScorers,
  type ExpectedCall,
  estimateTokens,
  harnessInput,
  type Message,
  type ModelRequest,
  modelMessages,
  NotMeasured,
  type Observation,
  openScorer,
  type PinnedHarness,
  type Plan,
  playConversation,
  turnsFor,
  withMembers,
} from "@scorecast/core";

/** Stands in for an output that a harness has yet to give. */
const output = "word ".repeat(120);
const said = "word ".repeat(20);
const typical: Observation = {
  output,
  trace: [{ type: "message", role: "assistant", content: output }],
  snapshot: {},
};
/** A command or a service may deliver any evidence, so a judge that requires some is counted too. */
const allEvidence = {
  context: output,
  snapshot: { dom: output, screenshot: "data:image/png;base64," },
};

/** The calls that a case would take. A simulated user is taken to go on for all its turns. */
export async function expectedCalls(
  plan: Plan,
  item: Case,
  observation?: Observation,
  against?: string,
) {
  const { harness, user } = plan;
  const calls = { harness: [] as ExpectedCall[], user: [] as ExpectedCall[] };
  let likely = typical;
  if (harness && !observation) {
    const agent = async (turn: Case) => {
      calls.harness.push(...harnessCalls(harness, turn));
      return typical;
    };
    const ask = async ({ messages }: ModelRequest) => {
      const model = user?.player.kind === "model" ? user.player : null;
      calls.user.push({
        model,
        inputTokens: tokensOf(messages),
        outputTokens: estimateTokens(said),
      });
      return { text: said, stop: "end" as const, costUsd: null };
    };
    const players = { agent, user: user && { ...user, ask }, async keep() {} };
    likely = await (item.turns || user ? playConversation(item, 0, players) : agent(item));
  }
  return {
    ...calls,
    scorers: likely.failure ? [] : scorerCalls(plan, item, observation, likely, against),
  };
}

const tokensOf = (messages: Message[]) =>
  estimateTokens(messages.map(({ content }) => content).join(""));

/** With no `observation`, a harness has yet to give one, such as `likely`. */
function scorerCalls(
  plan: Plan,
  item: Case,
  observation: Observation | undefined,
  likely: Observation,
  against: string | undefined,
): ExpectedCall[] {
  return [...caseScorers(plan, item), ...plan.steps]
    .flatMap(withMembers)
    .filter(({ unavailable }) => !unavailable)
    .flatMap((pinned) => {
      const { kind, scorer } = openScorer(pinned);
      const on = (seen: Observation) => {
        const whole = { case: item, observation: seen, against };
        return (turnsFor(pinned, whole) ?? [whole]).flatMap(
          (part) => kind.estimate?.(scorer, part) ?? [],
        );
      };
      const calls = on(observation ?? likely);
      const settled = observation || calls.length > 0 || plan.harness?.content.kind === "model";
      return settled ? calls : on({ ...likely, ...allEvidence });
    });
}

/** What a command or a service spends cannot be seen from here, so its call has no model. */
function harnessCalls({ content, model }: PinnedHarness, item: Case): ExpectedCall[] {
  if (content.kind !== "model" || !model) return [{ model: null, inputTokens: 0, outputTokens: 0 }];
  const values = { input: harnessInput(item, 0), model: model.content.model, conversationId: "" };
  try {
    const inputTokens =
      tokensOf(modelMessages(content, values)) +
      estimateTokens(JSON.stringify(content.tools) ?? "");
    const outputTokens = Math.min(estimateTokens(output), model.content.maxTokens ?? Infinity);
    return [{ model, inputTokens, outputTokens }];
  } catch (error) {
    // A case that lacks one of the template's vars makes no call.
    if (error instanceof NotMeasured) return [];
    throw error;
  }
}
