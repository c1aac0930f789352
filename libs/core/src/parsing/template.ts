import { jsonAsText } from "../exact-json.ts";
import { isRecord } from "../json.ts";
import { NotMeasured } from "../scores/score.ts";
import type { HarnessInput } from "../specs/case.ts";

export interface TemplateValues {
  input: HarnessInput;
  conversationId?: string | undefined;
  /** From 1. Only a conversation has turns. */
  turn?: number | undefined;
  dir?: string | undefined;
  model?: string | undefined;
  egressUrl?: string | undefined;
}

/** What a command reads, and a service gets where there is no `body`. */
export function harnessJson({ input, conversationId, turn, egressUrl }: TemplateValues) {
  return { ...input, ...(turn && { conversationId, turn }), egressUrl };
}

const placeholders: Record<string, (values: TemplateValues) => unknown> = {
  task: ({ input }) => input.task,
  messages: ({ input }) => input.messages ?? [{ role: "user", content: input.task }],
  context: ({ input }) => [input.context ?? []].flat().join("\n\n"),
  case_id: ({ input }) => input.id,
  trial: ({ input }) => String(input.trial),
  conversation_id: ({ conversationId }) => conversationId,
  turn: ({ turn = 1 }) => String(turn),
  dir: ({ dir }) => dir,
  model: ({ model }) => model,
  egress_url: ({ egressUrl }) => egressUrl,
};
export const harnessPlaceholders = [...Object.keys(placeholders), "vars.name"];

/** Double braces around anything but a name, as in JSON or code, are plain text. */
const placeholder = /\{\{ {0,9}(vars\.[^{}\n]{1,200}?|[A-Za-z_][\w.-]{0,200}) {0,9}\}\}/g;

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(placeholder)].map(([, name = ""]) => name);
}

export function isHarnessPlaceholder(name: string): boolean {
  return Object.hasOwn(placeholders, name) || /^vars\../.test(name);
}

/** A key with dots in it, or else a dotted path. `[0]` may stand for `.0`. */
export function valueAtPath(root: unknown, path: string): unknown {
  const own = (value: unknown, key: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key)
      ? Reflect.get(value, key)
      : undefined;
  const direct = own(root, path);
  return direct !== undefined ? direct : (path.match(/[^.[\]]+/g) ?? []).reduce(own, root);
}

function fill(name: string, values: TemplateValues): unknown {
  const isVar = name.startsWith("vars.");
  const value = isVar
    ? valueAtPath(values.input.vars, name.slice(5))
    : placeholders[name]?.(values);
  if (value !== undefined) return value;
  const remedy = isVar
    ? "Add it to the case's vars."
    : name === "dir"
      ? "It is known only when an eval file runs in personal mode, or with --local-harness."
      : `Give the run a "${name}".`;
  throw new NotMeasured("HARNESS_FAILED", `{{${name}}} has no value. ${remedy}`);
}

/** One pass: braces in a value stay as they are. `encode` makes a value safe where it lands. */
export function renderHarnessTemplate(
  template: string,
  values: TemplateValues,
  encode: (text: string) => string = (text) => text,
): string {
  return template.replace(placeholder, (_, name: string) => encode(jsonAsText(fill(name, values))));
}

/** Renders every text in a JSON value. A placeholder that stands alone keeps its JSON type. */
export function renderJsonTemplate(template: unknown, values: TemplateValues): unknown {
  if (Array.isArray(template)) return template.map((item) => renderJsonTemplate(item, values));
  if (isRecord(template))
    return Object.fromEntries(
      Object.entries(template).map(([key, item]) => [key, renderJsonTemplate(item, values)]),
    );
  if (typeof template !== "string") return template;
  const [first] = template.matchAll(placeholder);
  return first?.[0] === template
    ? fill(first[1] ?? "", values)
    : renderHarnessTemplate(template, values);
}
