import type { z } from "zod";
import { checkHarness } from "./harness/check-harness.ts";
import { isRecord } from "./json.ts";
import { checkJudging } from "./judging/check-judging.ts";
import { checkModel } from "./judging/check-model.ts";
import { judgeKindOf } from "./judging/judge-kinds.ts";
import { limits } from "./limits.ts";
import { childSchemas, schemaChoices } from "./parsing/schema-walk.ts";
import type { SpecIssue } from "./problems.ts";
import { type RegistryKind, registryKinds, type SpecOf } from "./specs/kinds.ts";

interface Findings {
  issues: SpecIssue[];
  warnings?: SpecIssue[];
}

const checks: { [K in RegistryKind]?: (spec: Partial<SpecOf<K>>) => Findings } = {
  rubric: checkJudging,
  judge: (spec) => (judgeKindOf(spec.kind)?.check ?? checkJudging)(spec as object),
  model: (spec) => ({ issues: checkModel(spec) }),
  harness: ({ kind, ...rest }) => ({ issues: kind ? checkHarness({ ...rest, kind }) : [] }),
};

/**
 * What a kind's schema cannot say, with paths relative to the entry. It reads the fields that fit
 * the schema and passes over the rest, so one slip does not hide the entry's other problems.
 */
export function entryFindings<K extends RegistryKind>(kind: K, entry: unknown): Findings {
  const check = checks[kind];
  if (!check) return { issues: [] };
  const { schema } = registryKinds[kind];
  const sound = soundFields(schema, entry);
  const [list] = childSchemas(schemaChoices(schema, entry), "criteria");
  const [criterion] = childSchemas(list ? schemaChoices(list, []) : [], 0);
  if (criterion && !sound.criteria && isRecord(entry) && Array.isArray(entry.criteria))
    sound.criteria = entry.criteria
      .slice(0, limits.criteria)
      .map((each) => soundFields(criterion, each));
  return check(sound as Partial<SpecOf<K>>);
}

function soundFields(schema: z.ZodType, value: unknown): Record<string, unknown> {
  if (!isRecord(value)) return {};
  const choices = schemaChoices(schema, value);
  return Object.fromEntries(
    Object.entries(value).filter(([key, field]) =>
      childSchemas(choices, key).some((child) => child.safeParse(field).success),
    ),
  );
}
