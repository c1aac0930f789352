import type { Case } from "@scorecast/core";
import { type CaseRow, caseContents, listCases } from "@scorecast/engine";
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

const DatasetCase = builder.objectRef<CaseRow>("DatasetCase").implement({
  fields: (t) => ({
    caseId: t.exposeString("caseId"),
    task: t.string({ resolve: fromCase(({ task }) => task) }),
    expected: t.string({ nullable: true, resolve: fromCase(({ expected }) => expected) }),
    tags: t.stringList({ resolve: fromCase(({ tags }) => tags ?? []) }),
    spec: t.field({
      type: "JSON",
      description: "The whole case.",
      resolve: fromCase((content) => content),
    }),
  }),
});

const DatasetCaseConnection = connectionOf(DatasetCase);

builder.objectFields(versionRefs.dataset, (t) => ({
  caseCount: t.int({ resolve: ({ content }) => content.caseCount }),
  cases: t.field({
    type: DatasetCaseConnection,
    args: {
      ...pageArgs(t.arg),
      search: t.arg.string({ description: "In the id, task or expected answer." }),
    },
    resolve: (dataset, request, { engine }) => listCases(engine, dataset, request),
  }),
}));
