import { z } from "zod";
import { isRecord } from "../json.ts";
import { didYouMean, nearest } from "../nearest.ts";
import { childSchemas, schemaChoices, walkTo } from "./schema-walk.ts";

type Issue = z.core.$ZodIssue;
interface Explained {
  path: PropertyKey[];
  message: string;
}

const MISSING = "This field is missing.";
const KEY_IN_SPEC =
  'A spec never holds a key. Store it with "scorecast secret set", and give its name as "secret".';

const typeNames: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object of names and values",
  record: "an object of names and values",
};

const listed = (values: readonly unknown[]) => values.map((v) => JSON.stringify(v)).join(", ");

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isRecord(value)) return "an object";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

function wrongType(types: string[], value: unknown): string {
  const wanted = [...new Set(types.map((type) => typeNames[type] ?? type))].join(", or ");
  if (value === undefined) return `${MISSING} Add it, as ${wanted}.`;
  if (value === null) return `This is empty. Give it ${wanted}, or remove it.`;
  const found = `Expected ${wanted}, not ${shown(value)}.`;
  if (types.includes("string") && typeof value !== "object")
    return `${found} Put it in quotes: "${String(value)}".`;
  if (typeof value === "string" && /^(-?\d+(\.\d+)?|true|false)$/.test(value))
    if (types.includes(/\d/.test(value) ? "number" : "boolean"))
      return `${found} Remove the quotes.`;
  return types.includes("array") ? `${found} Write it as [first, second].` : found;
}

function wrongChoice(choices: readonly unknown[], value: unknown): string {
  const remedy = `Use ${choices.length > 1 ? "one of " : ""}${listed(choices)}.`;
  if (value === undefined) return `${MISSING} ${remedy}`;
  const hint = typeof value === "string" ? didYouMean(value, choices.map(String)) : "";
  return `This cannot be ${shown(value)}.${hint} ${remedy}`;
}

function outOfRange(origin: string, bound: string, limit: number | bigint): string {
  const amount = `${bound} ${limit.toLocaleString("en")}`;
  if (origin !== "array" && origin !== "string") return `Use a number that is ${amount}.`;
  if (bound === "at least" && limit === 1) return "This cannot be empty.";
  return `Give ${amount} ${origin === "array" ? "items" : "characters"}.`;
}

/** zod's error map. A message that a schema states itself comes before these. */
export function wordIssue(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "invalid_type":
      return wrongType([issue.expected], issue.input);
    case "invalid_value":
      return wrongChoice(issue.values, issue.input);
    case "too_small":
      return outOfRange(issue.origin, issue.inclusive ? "at least" : "more than", issue.minimum);
    case "too_big":
      return outOfRange(issue.origin, issue.inclusive ? "at most" : "less than", issue.maximum);
    default:
      return undefined;
  }
}

/** Opens unions, and moves each unknown key to its own path. */
export function explainIssues(schema: z.ZodType, root: unknown, issues: Issue[]): Explained[] {
  // A misspelt key is one problem, and not also a missing field.
  const misspelt = new Set<string>();

  function explain(issue: Issue, base: PropertyKey[]): Explained[] {
    const path = [...base, ...issue.path];
    if (issue.code === "unrecognized_keys") return unknownKeys(path, issue.keys);
    if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => explain(inner, path));
    if (issue.code !== "invalid_union") return [{ path, message: issue.message }];
    if (issue.discriminator) {
      const { value, choices } = walkTo(schema, root, path.slice(0, -1));
      const key = issue.discriminator;
      const tags = childSchemas(choices, key)
        .flatMap((tag) => schemaChoices(tag, undefined))
        .flatMap((tag) => [...(tag._zod.values ?? [])]);
      const object = isRecord(value) ? value : {};
      const unknown = Object.keys(object).filter((k) => childSchemas(choices, k).length === 0);
      return [
        { path, message: wrongChoice(tags, object[key]) },
        ...unknownKeys(path.slice(0, -1), unknown),
      ];
    }
    // The best branch is of the value's own type, and has the fewest problems.
    const typeOf = (branch: Issue[]) =>
      branch.flatMap((i) => (i.code === "invalid_type" && i.path.length === 0 ? [i.expected] : []));
    const [best] = issue.errors
      .filter((branch) => typeOf(branch).length === 0)
      .sort((a, b) => a.length - b.length);
    if (best) return best.flatMap((inner) => explain(inner, path));
    const { value } = walkTo(schema, root, path);
    return [{ path, message: wrongType(issue.errors.flatMap(typeOf), value) }];
  }

  function unknownKeys(path: PropertyKey[], keys: string[]): Explained[] {
    const { value, choices } = walkTo(schema, root, path);
    const object = isRecord(value) ? value : {};
    const shapes = choices.flatMap((choice) =>
      choice instanceof z.ZodObject ? [choice.shape] : [],
    );
    const known = [...new Set(shapes.flatMap((shape) => Object.keys(shape)))];
    const unused = known.filter((key) => object[key] === undefined);
    return keys.map((key) => {
      if (known.includes("secret") && /^(api.?)?(key|token)$/i.test(key))
        return { path: [...path, key], message: KEY_IN_SPEC };
      const match = nearest(key, unused);
      if (match) misspelt.add(JSON.stringify([...path, match]));
      const remedy = match ? `Did you mean "${match}"?` : `The keys here are ${listed(known)}.`;
      // In YAML, `{ description: Polite, plain }` makes a key of what follows the comma.
      const comma = !match && object[key] === null ? " Put quotes around text with a comma." : "";
      return { path: [...path, key], message: `Unknown key ${shown(key)}. ${remedy}${comma}` };
    });
  }

  return issues
    .flatMap((issue) => explain(issue, []))
    .filter(({ path }) => !misspelt.has(JSON.stringify(path)));
}
