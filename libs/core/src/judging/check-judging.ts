import { didYouMean } from "../nearest.ts";
import type { SpecIssue } from "../problems.ts";
import { placeholders as usual } from "./placeholders.ts";
import type { Criterion } from "./rubric.ts";

type Checked = Partial<Pick<Criterion, "id" | "scale" | "labels">>;

/** The registration check for rubrics and judges alike. Paths are relative to the spec. */
export function checkJudging(
  spec: { criteria?: readonly Checked[] | undefined; promptTemplate?: string | undefined },
  { placeholders, needs }: { placeholders: readonly string[]; needs: object } = {
    placeholders: usual,
    needs: {},
  },
): { issues: SpecIssue[]; warnings: SpecIssue[] } {
  const { criteria = [], promptTemplate } = spec;
  const issues = criteria.flatMap(criterionIssues);
  if (promptTemplate === undefined) return { issues, warnings: [] };

  const path = "promptTemplate";
  const needed = { verdict_instruction: "it tells the judge how to answer", ...needs };
  for (const [name, why] of Object.entries(needed)) {
    if (!promptTemplate.includes(`{${name}}`))
      issues.push({ path, message: `Add {${name}} to the template: ${why}.` });
  }
  const written = new Set(promptTemplate.match(/(?<=\{)[A-Za-z_][\w.-]*(?=\})/g));
  const warnings = [...written]
    .filter((word) => !placeholders.some((name) => name === word))
    .filter((word) => !/^(vars|metadata)\../.test(word))
    .map((word) => {
      const field = word.split(".").slice(1).join(".") || "name";
      const known = [...placeholders, `vars.${field}`, `metadata.${field}`];
      const hint = didYouMean(word, known) || ` The placeholders are ${known.join(", ")}.`;
      return { path, message: `{${word}} is no placeholder, so it is sent as written.${hint}` };
    });
  return { issues, warnings };
}

function criterionIssues({ id, scale, labels }: Checked, index: number, all: readonly Checked[]) {
  const issues: SpecIssue[] = [];
  const add = (field: string, message: string) =>
    issues.push({ path: `criteria[${index}].${field}`, message });

  const first = all.findIndex((other) => other.id === id);
  if (id && first < index)
    add("id", `criteria[${first}] has the id "${id}" too. Ids must be unique.`);
  if (scale && !(scale.min < scale.max && Number.isFinite(scale.max - scale.min)))
    add("scale", '"min" must be less than "max", as in {min: 1, max: 5}.');
  if (scale && labels) add("labels", 'A criterion has "scale" or "labels". Remove one of them.');

  // A judge's label is matched in any letter case, so two may not differ by that alone.
  const seen = new Set<string>();
  for (const [at, { label }] of (labels ?? []).entries()) {
    const folded = label.trim().toLowerCase();
    if (seen.has(folded)) add(`labels[${at}].label`, `"${label}" is listed twice. Remove one.`);
    seen.add(folded);
  }
  return issues;
}
