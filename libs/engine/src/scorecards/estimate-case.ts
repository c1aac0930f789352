import {
  type Case,
  caseScorers,
  type ExpectedCall,
  estimateTokens,
  harnessInput,
  NotMeasured,
  type Observation,
  openScorer,
  type PinnedHarness,
  type Plan,
  renderHarnessTemplate,
  withMembers,
} from "@scorecast/core";

/** Stands in for an output that a harness has yet to give. */
const output = "word ".repeat(120);
const typical: Observation = {
  output,
  trace: [{ type: "message", role: "assistant", content: output }],
  snapshot: {},
};
/** A command or a service may deliver any evidence, so a judge that requires some is counted too. */
const withAllEvidence: Observation = {
  ...typical,
  context: output,
  snapshot: { dom: output, screenshot: "data:image/png;base64," },
};

/** The calls that a case's scorers would make. With no `observation`, a harness has yet to give it. */
export function scorerCalls(plan: Plan, item: Case, observation?: Observation): ExpectedCall[] {
  return [...caseScorers(plan, item), ...plan.steps]
    .flatMap(withMembers)
    .filter(({ unavailable }) => !unavailable)
    .map(openScorer)
    .flatMap(({ kind, scorer }) => {
      const on = (seen: Observation) =>
        kind.estimate?.(scorer, { case: item, observation: seen }) ?? [];
      const calls = on(observation ?? typical);
      const settled = observation || calls.length > 0 || plan.harness?.content.kind === "model";
      return settled ? calls : on(withAllEvidence);
    });
}

/** What a command or a service spends cannot be seen from here, so its call has no model. */
export function harnessCalls({ content, model }: PinnedHarness, item: Case): ExpectedCall[] {
  if (content.kind !== "model" || !model) return [{ model: null, inputTokens: 0, outputTokens: 0 }];
  const own = item.messages?.length ? item.messages.map((each) => each.content) : [item.task];
  const values = { input: harnessInput(item, 0), model: model.content.model };
  try {
    const sent = [
      renderHarnessTemplate(content.system ?? "", values),
      ...(content.prompt === undefined ? own : [renderHarnessTemplate(content.prompt, values)]),
      JSON.stringify(content.tools) ?? "",
    ];
    const outputTokens = Math.min(estimateTokens(output), model.content.maxTokens ?? Infinity);
    return [{ model, inputTokens: estimateTokens(sent.join("")), outputTokens }];
  } catch (error) {
    // A case that lacks one of the template's vars makes no call.
    if (error instanceof NotMeasured) return [];
    throw error;
  }
}
