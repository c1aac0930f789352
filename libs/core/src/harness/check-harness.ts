import { checkHeaders, checkUrl } from "../judging/check-model.ts";
import { didYouMean } from "../nearest.ts";
import { folderPathParts } from "../parsing/folder-path.ts";
import { harnessPlaceholders, isHarnessPlaceholder, placeholdersIn } from "../parsing/template.ts";
import { formatPath, type SpecIssue } from "../problems.ts";
import type { ContentOf } from "../specs/kinds.ts";
import { checkTools } from "./tools.ts";

/** A field that does not fit the schema is left out. */
type Sound<T> = T extends { kind: infer Kind } ? Partial<T> & { kind: Kind } : never;
type Harness = Sound<ContentOf<"harness">>;

const templateKeys = [
  "system",
  "examples",
  "prompt",
  "command",
  "env",
  "url",
  "body",
  "headers",
  "target",
];

/** What is wrong with a harness beyond its shape. Paths are relative to the spec. */
export function checkHarness(harness: Harness): SpecIssue[] {
  const issues: SpecIssue[] = [];
  const report = (path: string, message: string | false | undefined) => {
    if (message) issues.push({ path, message });
  };
  for (const { path, name } of placeholdersOf(harness))
    report(path, placeholderProblem(name, harness));
  if (harness.kind === "model") return [...issues, ...checkTools(harness.tools)];

  if (harness.target !== undefined) report("target", targetProblem(harness.target, harness));
  if (harness.kind === "command") {
    report("command[0]", harness.command?.[0]?.trim() === "" && "Name the program to run.");
    for (const name of Object.keys(harness.env ?? {}))
      report(`env.${name}`, !/^[^=\0]+$/.test(name) && 'A name cannot be empty or hold "=".');
    return issues;
  }
  const delivers =
    harness.target !== undefined || (harness.delivery ?? "reference") !== "reference";
  for (const key of ["contextPath", "tracePath"] as const)
    if (delivers && harness[key] !== undefined)
      report(key, 'This reads the reply itself. Remove it, or remove "delivery" and "target".');
  if (harness.url !== undefined) report("url", urlProblem(harness.url));
  return [...issues, ...checkHeaders(harness.headers)];
}

/** Whether a run of this harness must name a `model`. */
export function harnessNeedsModel(harness: Harness): boolean {
  if (harness.kind === "model") return harness.model === undefined;
  return placeholdersOf(harness).some(({ name }) => name === "model");
}

export function isUrlTarget(target: string): boolean {
  return /^[a-z][a-z\d+.-]*:\/\//i.test(target);
}

export function placeholdersOf(harness: Harness): { path: string; name: string }[] {
  const within = (value: unknown, at: PropertyKey[]): { path: string; name: string }[] => {
    if (typeof value === "string")
      return [...new Set(placeholdersIn(value))].map((name) => ({ path: formatPath(at), name }));
    if (typeof value !== "object" || value === null) return [];
    return Object.entries(value).flatMap(([key, item]) =>
      within(item, [...at, Array.isArray(value) ? Number(key) : key]),
    );
  };
  return templateKeys.flatMap((key) => within(Reflect.get(harness, key), [key]));
}

function placeholderProblem(name: string, harness: Harness): string | undefined {
  if (name === "egress_url" && (harness.kind === "model" || harness.delivery !== "egress"))
    return '{{egress_url}} needs delivery: "egress".';
  if (isHarnessPlaceholder(name)) return undefined;
  const hint = /^(expected|alternatives|metadata)\b/.test(name)
    ? " A harness never sees the expected answer or the metadata."
    : didYouMean(name, harnessPlaceholders) || ` For a named input, write {{vars.${name}}}.`;
  const known = harnessPlaceholders.map((each) => `{{${each}}}`).join(", ");
  return `Unknown placeholder {{${name}}}.${hint} The placeholders are ${known}.`;
}

function targetProblem(target: string, harness: Exclude<Harness, { kind: "model" }>) {
  const { delivery = "reference", kind } = harness;
  if (delivery !== "reference")
    return `Only the delivery "reference" has a target. Remove it, or the delivery "${delivery}".`;
  if (isUrlTarget(target)) return urlProblem(target);
  if (kind === "http") return "An http harness has no folder, so its target must be a URL.";
  if (folderPathParts(target) && !placeholdersIn(target).includes("dir")) return undefined;
  return 'Use a URL, or a path inside the folder where it runs: relative, and without "..".';
}

function urlProblem(template: string): string | undefined {
  if (/^[^/]*\/\/[^/?#]*\{\{/.test(template))
    return "A case cannot choose the host. Use placeholders only in the path and the query.";
  return checkUrl(template, "")[0]?.message;
}
