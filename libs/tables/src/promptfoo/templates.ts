import {
  isHarnessPlaceholder,
  isRecord,
  type Json,
  type JsonObject,
  NotMeasured,
  placeholdersIn,
  renderHarnessTemplate,
} from "@scorecast/core";
import nunjucks from "nunjucks";
import { mapValues } from "../written.ts";
import { cannot } from "./config-files.ts";

export type Env = Record<string, string | undefined>;
export type Render = (template: string, vars?: JsonObject) => string;

export const isTemplate = (text: string) => /\{[{%#]/.test(text);

/** Nunjucks, as promptfoo sets it up. A template can run code, so no table's cell may be one. */
export function renderer(env: Env): Render {
  const engine = new nunjucks.Environment([], { autoescape: false })
    .addGlobal("env", env)
    .addFilter("load", (text: string) => JSON.parse(text));
  const compiled = new Map<string, nunjucks.Template>();
  return (source, vars = {}) => {
    if (!isTemplate(source)) return source;
    const [, secret] = /\{[{%][^}]*\benv\W+(\w*(?:KEY|TOKEN|SECRET|PASSWORD))\b/.exec(source) ?? [];
    if (secret) cannot(`${secret} would be stored. Send it as the whole value of a header.`);
    try {
      const template = compiled.get(source) ?? nunjucks.compile(source, engine);
      compiled.set(source, template);
      return template.render(vars);
    } catch (error) {
      const cause = (error as Error).message.replace("(unknown path)", "").replace(/\s+/g, " ");
      return cannot(`The template ${JSON.stringify(source.slice(0, 60))} fails:${cause}.`);
    }
  };
}

export function mapTexts(value: Json, convert: (text: string) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, convert));
  if (isRecord(value)) return mapValues(value, (item) => mapTexts(item as Json, convert));
  return typeof value === "string" ? convert(value) : value;
}

export const withOwnPlaceholders = (source: string) =>
  source.replace(/\{\{\s*([A-Za-z_][\w.]*)\s*\}\}/g, "{{vars.$1}}");

/**
 * Makes harness templates that give each test exactly the text that promptfoo would send. Where
 * placeholders cannot say it, as with a loop or a filter, the text becomes a var of each case.
 */
export class HarnessTemplates {
  /** For each test, the vars that were added to it. */
  readonly added: JsonObject[];
  private readonly names = new Map<string, string>();

  constructor(private readonly tests: readonly { vars: JsonObject }[]) {
    this.added = tests.map(() => ({}));
  }

  /** `wanted` has a value for each test. */
  giving(wanted: Json[], candidate: string): string {
    const fits =
      placeholdersIn(candidate).every(isHarnessPlaceholder) &&
      this.tests.every(({ vars }, index) => {
        return filled(candidate, { ...vars, ...this.added[index] }) === wanted[index];
      });
    if (fits) return candidate;
    const key = JSON.stringify(wanted);
    const name = this.names.get(key) ?? `_rendered${this.names.size + 1}`;
    this.names.set(key, name);
    for (const [index, vars] of this.added.entries()) vars[name] = wanted[index] ?? null;
    return `{{vars.${name}}}`;
  }
}

function filled(template: string, vars: JsonObject): string | undefined {
  try {
    return renderHarnessTemplate(template, { input: { id: "", task: "", trial: 0, vars } });
  } catch (error) {
    if (error instanceof NotMeasured) return undefined;
    throw error;
  }
}
