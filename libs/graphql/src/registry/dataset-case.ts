import type { Case } from "@scorecast/core";
import {
  type CaseRow,
  caseChangeKinds,
  caseContents,
  listCases,
  readingOf,
} from "@scorecast/engine";
import { builder, type Context } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { batchedOnce } from "../entity.ts";
import { versionRefs } from "./registry-version.ts";

const loadCase = batchedOnce((rows: readonly CaseRow[], { engine, budget }) =>
  caseContents(engine, rows, budget),
);
const fromCase =
  <T>(pick: (content: Case) => T) =>
  async (row: CaseRow, _args: object, context: Context): Promise<T> =>
    pick(await loadCase(row, context));

export const CaseChangeKindEnum = builder.enumType("DatasetCaseChangeKind", {
  values: caseChangeKinds,
});

export const DatasetCaseRef = builder.objectRef<CaseRow>("DatasetCase").implement({
  fields: (t) => ({
    caseId: t.exposeString("caseId"),
    task: t.string({ resolve: fromCase(({ task }) => task) }),
    expected: t.string({ nullable: true, resolve: fromCase(({ expected }) => expected) }),
    taskPreview: t.string({
      description: "Its first 240 characters, for lists.",
      resolve: fromCase(({ task }) => task.slice(0, 240).toWellFormed()),
    }),
    tags: t.stringList({ resolve: fromCase(({ tags }) => tags ?? []) }),
    spec: t.field({
      type: "JSON",
      description: "The whole case.",
      resolve: fromCase((content) => content),
    }),
  }),
});

const DatasetCaseConnection = connectionOf(DatasetCaseRef);

builder.objectFields(versionRefs.dataset, (t) => ({
  caseCount: t.int({ resolve: ({ content }) => content.caseCount }),
  reading: t.field({
    type: "JSON",
    nullable: true,
    description:
      "The fields, sheet and other options of the last upload up to this version that gave any, with its columns.",
    resolve: (dataset, _args, { engine }) => readingOf(engine, dataset),
  }),
  cases: t.field({
    type: DatasetCaseConnection,
    args: {
      ...pageArgs(t.arg),
      search: t.arg.string({
        description: "In the id, task, expected answer, tags, vars or metadata.",
      }),
      around: t.arg.string({
        description: "In place of after: the id of a case to put in the middle.",
      }),
    },
    resolve: (dataset, request, { engine }) => listCases(engine, dataset, request),
  }),
}));
