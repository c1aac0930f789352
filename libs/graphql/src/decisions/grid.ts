import {
  type ColumnComparison,
  compareColumn,
  countGridRows,
  type Grid,
  type GridCell,
  type GridColumn,
  type GridRow,
  gridFilters,
  gridOf,
  gridRows,
} from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { pageArgs } from "../connection.ts";
import { DatasetCaseRef } from "../registry/dataset-case.ts";
import { CaseResultRef } from "../scorecards/case-result.ts";
import { ScorecardRef } from "../scorecards/scorecard.ts";
import { CaseChangeEnum, DifferenceRef } from "./comparison.ts";

const FilterEnum = builder.enumType("GridFilter", {
  description: "Rows whose settled cells are not all alike, or that have a cell with that change.",
  values: gridFilters,
});

const ComparisonRef = builder.objectRef<ColumnComparison>("GridComparison").implement({
  fields: (t) => ({
    difference: t.expose("difference", {
      type: DifferenceRef,
      description: "Its p-value and interval are corrected for the number of columns (Bonferroni).",
    }),
    warnings: t.exposeStringList("warnings"),
  }),
});

const ColumnRef = builder.objectRef<{ grid: Grid; column: GridColumn }>("GridColumn").implement({
  fields: (t) => ({
    scorecard: t.field({ type: ScorecardRef, resolve: ({ column }) => column.scorecard }),
    comparison: t.field({
      type: ComparisonRef,
      nullable: true,
      description: "With the baseline. Null for the baseline itself.",
      resolve: ({ grid, column }, _args, { engine }) => compareColumn(engine, grid, column),
    }),
  }),
});

const CellRef = builder.objectRef<GridCell>("GridCell").implement({
  fields: (t) => ({
    included: t.exposeBoolean("included", { description: "False when the run lacks this case." }),
    trials: t.int({
      description: "How many have begun.",
      resolve: ({ results }) => results.length,
    }),
    result: t.field({
      type: CaseResultRef,
      nullable: true,
      description: "That of its first trial. Null until one has begun.",
      resolve: ({ results }) => results[0],
    }),
    value: t.exposeFloat(
      "value",
      orNull("The mean of its measured trials, where a pass is 1. Null when there is none."),
    ),
    change: t.expose("change", {
      type: CaseChangeEnum,
      nullable: true,
      description: "From the baseline. Null when it did not change, or one side is unmeasured.",
    }),
  }),
});

const RowRef = builder.objectRef<GridRow>("GridRow").implement({
  fields: (t) => ({
    index: t.exposeInt("index", { description: "Its place in the unfiltered grid, from 0." }),
    case: t.expose("case", {
      type: DatasetCaseRef,
      description: "As the baseline has it, or else the first run that has it.",
    }),
    cells: t.expose("cells", { type: [CellRef], description: "One for each column." }),
  }),
});

const GridRef = builder.objectRef<Grid>("ScorecardGrid").implement({
  description:
    "Runs side by side. Cases of different datasets share a row if their input is the same.",
  fields: (t) => ({
    baselineId: t.id({ resolve: ({ baseline }) => baseline.scorecard.id }),
    missingIds: t.exposeIDList("missing", { description: "Those that name no scorecard." }),
    metrics: t.exposeStringList("metrics", { description: "Those that every run has." }),
    columns: t.field({
      type: [ColumnRef],
      resolve: (grid) => grid.columns.map((column) => ({ grid, column })),
    }),
    rowCount: t.int({
      args: { filter: t.arg({ type: FilterEnum }) },
      resolve: (grid, { filter }) => countGridRows(grid, filter),
    }),
    rows: t.field({
      type: [RowRef],
      args: {
        filter: t.arg({ type: FilterEnum }),
        first: pageArgs(t.arg).first,
        skip: t.arg.int(),
      },
      resolve: (grid, args, { engine }) => gridRows(engine, grid, args),
    }),
  }),
});

builder.queryField("scorecardGrid", (t) =>
  t.field({
    type: GridRef,
    nullable: true,
    role: "viewer",
    description: "Up to eight scorecards. Null when none of them exists.",
    args: {
      ids: t.arg.idList({ required: true }),
      baselineId: t.arg.id({ description: "One of the ids. By default the first." }),
      metric: t.arg.string({ description: "What is compared. By default the verdicts." }),
    },
    resolve: (_root, args, { engine, actor }) => gridOf(engine, actor, args),
  }),
);
