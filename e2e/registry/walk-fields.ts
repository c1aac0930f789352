import { subgraphSchema } from "@scorecast/graphql";
import type { GraphQLObjectType } from "graphql";
import { expect } from "vitest";
import type { Api } from "../support/api.ts";
import { ids, traceId } from "./owner-workspace.ts";
import { operationFor, type Targets } from "./walk-schema.ts";

export const schema = subgraphSchema();
export const roots = { query: schema.getQueryType(), mutation: schema.getMutationType() };

export const targets = (ID: string): Targets => ({
  ID,
  String: "prize",
  version: "1.0.0",
  ref: "prize@1.0.0",
  from: "prize",
  to: "prize",
  metric: "answer-match",
  label: "pass",
  judge: "prize",
  caseId: "prize",
  output: "prize",
});

export function fieldsOf(type: GraphQLObjectType | null | undefined) {
  return Object.values(type?.getFields() ?? {}).filter(({ name }) => !name.startsWith("_"));
}

/** Each root field's answers, aimed at each of the owner's ids. */
export async function walk(api: Api, root: "query" | "mutation", only = (_name: string) => true) {
  const answers = new Map<string, string>();
  for (const field of fieldsOf(roots[root])) {
    if (!only(field.name)) continue;
    const kind = field.name.startsWith("member") && { kind: "GROUP" };
    const aimed = [ids.scorecard, ids.open, ids.key, traceId, "prize", ...ids.others].map((id) =>
      JSON.stringify(operationFor(schema, root, field, { ...targets(id), ...kind })),
    );
    for (const operation of new Set(aimed)) {
      const { query, variables } = JSON.parse(operation);
      const answer = await api.ask(query, variables);
      // The field itself was reached, and nothing broke.
      expect(answer, `${field.name}: ${JSON.stringify(answer)}`).toHaveProperty("data");
      expect(JSON.stringify(answer), field.name).not.toMatch(/"Internal"|never-read-back/);
      answers.set(field.name, `${answers.get(field.name) ?? ""}${JSON.stringify(answer)}`);
    }
  }
  return answers;
}

export const holding = (answers: Map<string, string>, text: string) =>
  [...answers].filter(([, answer]) => answer.includes(text)).map(([name]) => name);
export const lacking = (answers: Map<string, string>, text: string) =>
  [...answers.keys()].filter((name) => !holding(answers, text).includes(name));
