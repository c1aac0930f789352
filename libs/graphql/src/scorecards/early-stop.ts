import type { CheckProgress } from "@scorecast/core";
import { gateProgressOf, stoppedEarlyOf } from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { ScorecardRef } from "./scorecard.ts";
import { IntervalRef } from "./summary.ts";

type Stop = NonNullable<ReturnType<typeof stoppedEarlyOf>>;
type Progress = NonNullable<ReturnType<typeof gateProgressOf>>;

const StopRef = builder.objectRef<Stop>("EarlyStop").implement({
  fields: (t) => ({
    reason: t.exposeString("reason", { description: "Why it stopped, and what that saved." }),
    cases: t.exposeInt("cases", { description: "Those that ran." }),
    casesSaved: t.exposeInt("casesSaved"),
    savedUsd: t.exposeFloat(
      "savedUsd",
      orNull("At the mean cost of those that ran. Null if that is unknown."),
    ),
  }),
});

const ShareRef = builder.objectRef<NonNullable<CheckProgress["share"]>>("GateShare").implement({
  description:
    "A rate or a mean from 0 to 1. Against a baseline, the improvements' share of all change.",
  fields: (t) => ({
    value: t.exposeFloat("value", orNull("Null until a case gives one.")),
    bound: t.exposeFloat("bound"),
    range: t.expose("range", {
      type: IntervalRef,
      description: "Where it may yet end up. The check is settled once this leaves out the bound.",
    }),
  }),
});

const CheckRef = builder.objectRef<CheckProgress>("GateCheckProgress").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    passed: t.exposeBoolean("passed", orNull("Null until it is settled.")),
    message: t.exposeString("message"),
    share: t.expose("share", {
      type: ShareRef,
      nullable: true,
      description: "Null for a count, and for a check that needs every case.",
    }),
  }),
});

const ProgressRef = builder.objectRef<Progress>("GateProgress").implement({
  fields: (t) => ({
    counted: t.exposeInt("counted", {
      description: "The cases that have settled, up to the first in the run's order that has not.",
    }),
    checks: t.expose("checks", { type: [CheckRef] }),
  }),
});

builder.objectFields(ScorecardRef, (t) => ({
  stoppedEarly: t.field({
    type: StopRef,
    nullable: true,
    description: "Null unless it completed before its last case, because its gate was settled.",
    resolve: stoppedEarlyOf,
  }),
  gateProgress: t.field({
    type: ProgressRef,
    nullable: true,
    description: "How near its gate is to being settled. Null without stopEarly.",
    resolve: gateProgressOf,
  }),
}));
