import { type Variant, variantOf, varyScorecard } from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { ScorecardRef } from "./scorecard.ts";
import { StartResult } from "./start.ts";

const VariantRef = builder.objectRef<Variant>("ScorecardVariant").implement({
  description: "What scorecardVary takes to run the same prompt on the same model.",
  fields: (t) => ({
    harness: t.expose("harness", { type: "JSON", description: "As in an eval file." }),
    model: t.exposeString("model", orNull("A ref. Null when the harness names its own.")),
    version: t.exposeString(
      "version",
      orNull("The harness's version with this content. Null while it is not registered."),
    ),
  }),
});

builder.objectField(ScorecardRef, "variant", (t) =>
  t.field({
    type: VariantRef,
    nullable: true,
    description: "Null unless a model harness made its outputs.",
    resolve: (scorecard, _args, { engine }) => variantOf(engine, scorecard),
  }),
);

const VaryInput = builder.inputType("ScorecardVaryInput", {
  fields: (t) => ({
    id: t.id({ required: true, description: "The scorecard whose dataset and grading are used." }),
    harnessDraft: t.field({ type: "JSON", required: true, description: "A model harness." }),
    model: t.string({ description: "For a harness that names none." }),
    limit: t.int({ description: "Only the first cases. By default the whole dataset." }),
    name: t.string(),
    idempotencyKey: t.string(),
  }),
});

builder.mutationField("scorecardVary", (t) =>
  t.field({
    type: StartResult,
    role: "member",
    description:
      "A new scorecard, with another prompt or model. It reuses outputs and has no gate.",
    args: { input: t.arg({ type: VaryInput, required: true }) },
    resolve: (_root, { input: { id, ...variation } }, { engine, actor }) => {
      const given = Object.entries(variation).filter(([, value]) => value !== null);
      return varyScorecard(engine, actor, id, Object.fromEntries(given));
    },
  }),
);
