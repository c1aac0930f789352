import { limits } from "@scorecast/core";
import { importTraces, type TracesImported } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { resultOf } from "../problem.ts";
import { RegistryVersionRef } from "../registry/registry-version.ts";
import { GraderInput, runSpecOf } from "../scorecards/inputs.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";
import { filterOf, TraceFilterInput } from "./trace-filter.ts";

const ImportInput = builder.inputType("TracesImportInput", {
  fields: (t) => ({
    traceIds: t.idList(),
    filter: t.field({
      type: TraceFilterInput,
      description: `In the place of traceIds: the newest ${limits.importedTraces} that match.`,
    }),
    dataset: t.string({
      required: true,
      description: "A dataset's id, new or not, with no version.",
    }),
    name: t.string({ description: "The scorecard's." }),
    graders: t.field({ type: [GraderInput] }),
    judges: t.stringList(),
    required: t.stringList({ description: "Metrics that must pass for a case to pass." }),
    judgeModel: t.string(),
    budgetUsd: t.float(),
  }),
});

const ImportedRef = builder.objectRef<TracesImported>("TracesImported").implement({
  fields: (t) => ({
    dataset: t.expose("dataset", { type: RegistryVersionRef }),
    scorecard: t.expose("scorecard", {
      type: ScorecardRef,
      nullable: true,
      description: "Over these traces alone. Null when no grader or judge was given.",
    }),
    added: t.exposeInt("added", { description: "How many traces became cases." }),
    alreadyThere: t.exposeInt("alreadyThere", { description: "How many were cases already." }),
    warnings: t.exposeStringList("warnings"),
  }),
});

const ImportResult = resultOf("TracesImportResult", ImportedRef, ["InvalidSpec", "EntryNotFound"]);

builder.mutationField("tracesImport", (t) =>
  t.field({
    type: ImportResult,
    role: "member",
    description:
      "Adds the traces as cases of a dataset (a new version, or a new dataset), and scores their outputs if graders or judges are given.",
    args: { input: t.arg({ type: ImportInput, required: true }) },
    resolve: (_root, { input }, { engine, actor }) => {
      const spec = { ...input, filter: input.filter && filterOf(input.filter) };
      return importTraces(engine, actor, runSpecOf(spec));
    },
  }),
);
