import { costOf, judgeSpend, type ScorecardRow, type Spend } from "@scorecast/engine";
import { builder } from "../builder.ts";

const unknownPrice = "Null when the price of a call is unknown.";

const JudgeUsageRef = builder.objectRef<Spend & { metric: string }>("JudgeUsage").implement({
  fields: (t) => ({
    metric: t.exposeString("metric"),
    calls: t.exposeInt("calls"),
    cacheHits: t.exposeInt("cacheHits"),
    inputTokens: t.exposeFloat("inputTokens"),
    outputTokens: t.exposeFloat("outputTokens"),
    costUsd: t.float({ nullable: true, description: unknownPrice, resolve: costOf }),
  }),
});

export const UsageRef = builder.objectRef<ScorecardRow["usage"]>("ScorecardUsage").implement({
  description: "What this scorecard itself used. Calls, cache hits and tokens are the judges'.",
  fields: (t) => ({
    judgeCalls: t.int({ resolve: (usage) => judgeSpend(usage).calls }),
    judgeCostUsd: t.float({
      nullable: true,
      description: unknownPrice,
      resolve: (usage) => costOf(judgeSpend(usage)),
    }),
    harnessCostUsd: t.float({
      nullable: true,
      description: "Null when no harness ran, or its cost is unknown.",
      resolve: ({ harness }) => (harness.calls + harness.cacheHits > 0 ? costOf(harness) : null),
    }),
    reusedOutputs: t.int({
      description: "The outputs that came from the cache, whole or in part.",
      resolve: ({ harness }) => harness.cacheHits,
    }),
    userCalls: t.int({
      description: "The simulated user's.",
      resolve: ({ user }) => user?.calls ?? 0,
    }),
    userCostUsd: t.float({
      nullable: true,
      description: "Null when no user was simulated, or its cost is unknown.",
      resolve: ({ user }) => user && costOf(user),
    }),
    cacheHits: t.int({ resolve: (usage) => judgeSpend(usage).cacheHits }),
    inputTokens: t.float({ resolve: (usage) => judgeSpend(usage).inputTokens }),
    outputTokens: t.float({ resolve: (usage) => judgeSpend(usage).outputTokens }),
    judges: t.field({
      type: [JudgeUsageRef],
      resolve: ({ judges }) =>
        Object.entries(judges).map(([metric, spend]) => ({ metric, ...spend })),
    }),
  }),
});
