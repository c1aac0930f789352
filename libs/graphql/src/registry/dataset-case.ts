import { type CaseRow, listCases } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";
import { versionRefs } from "./registry-version.ts";

const DatasetCase = builder.objectRef<CaseRow>("DatasetCase").implement({
  fields: (t) => ({
    caseId: t.string({ resolve: ({ data }) => data.id }),
    task: t.string({ resolve: ({ data }) => data.task }),
    expected: t.string({ nullable: true, resolve: ({ data }) => data.expected }),
    tags: t.stringList({ resolve: ({ data }) => data.tags ?? [] }),
    spec: t.field({ type: "JSON", description: "The whole case.", resolve: ({ data }) => data }),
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
