import {
  type ScorecardUpdate,
  scorecardDeleted,
  scorecardsChanged,
  scorecardUpdates,
} from "@scorecast/engine";
import { builder } from "../builder.ts";
import { CaseResultRef } from "./case-result.ts";
import { ScorecardRef } from "./scorecard.ts";

const UpdateRef = builder.objectRef<ScorecardUpdate>("ScorecardUpdate").implement({
  fields: (t) => ({
    cursor: t.string({ resolve: ({ cursor }) => `${cursor}` }),
    results: t.field({ type: [CaseResultRef], resolve: (update) => update.results() }),
    scorecard: t.expose("scorecard", {
      type: ScorecardRef,
      description: "As it is now, which can be later than the cursor.",
    }),
    final: t.exposeBoolean("final", {
      description: "This is the last update: the scorecard has ended.",
    }),
  }),
});

builder.subscriptionFields((t) => ({
  scorecardUpdates: t.field({
    type: UpdateRef,
    role: "viewer",
    description:
      "The results that changed after the cursor (all of them, without one), then further changes as they are stored. Each case settles exactly once. A change of status is sent too, and only the scorecard's end completes the subscription.",
    args: { id: t.arg.id({ required: true }), after: t.arg.string() },
    subscribe: (_root, { id, after }, { engine, actor }) =>
      scorecardUpdates(engine, actor, id, after),
    resolve: (update: ScorecardUpdate) => update,
  }),
  scorecardDeleted: t.id({
    role: "viewer",
    description: "Gives the id once there is no scorecard that has it, and completes.",
    args: { id: t.arg.id({ required: true }) },
    subscribe: (_root, { id }, { engine, actor }) => scorecardDeleted(engine, actor, id),
    resolve: (id: string) => id,
  }),
  scorecardsChanged: t.field({
    type: [ScorecardRef],
    role: "viewer",
    description: "First the scorecards that have not ended, then any that starts or changes.",
    subscribe: (_root, _args, { engine, actor }) => scorecardsChanged(engine, actor),
    resolve: (scorecards) => scorecards,
  }),
}));
