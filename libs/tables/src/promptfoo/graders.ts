import { createHash } from "node:crypto";
import { relative } from "node:path";
import { type GraderSpec, isRecord, type Json } from "@scorecast/core";
import {
  type Assertion,
  asksForMore,
  plainGrader,
  typeOf,
} from "../mapping/promptfoo-assertion.ts";
import { type ConfigFiles, isCode, isFileRef, parseData } from "./config-files.ts";
import { uniqueIds } from "./ids.ts";
import { functionBody, type ScriptSettings, scriptGrader, textCheck } from "./scripts.ts";
import { mapTexts, type Render } from "./templates.ts";
import type { Test } from "./tests.ts";

export interface GradingContext {
  files: ConfigFiles;
  render: Render;
  /** A provider may answer with calls of tools, which promptfoo takes as the output. */
  hasTools: boolean;
  parsed: ScriptSettings["parsed"];
  /** The id of the model that judges or embeds. Undefined if it cannot be called. */
  modelFor(use: "text" | "embedding", provider: Json | undefined): string | undefined;
}

/** A grader, or why there is none. */
type Outcome = GraderSpec | string;

const assertionKeys = ["type", "value", "threshold", "metric", "weight", "transform", "provider"];
const cellsAreData = "a table's cells are data, and never code, a template or a file's name";

/** One grader for each assertion. What cannot be checked is the grader `unsupported`. */
export async function gradersOf(test: Test, context: GradingContext): Promise<GraderSpec[]> {
  const { files, render } = context;
  const cells = test.cells?.assert ?? [];
  const assertions = [...test.assert, ...cells];
  if (assertions.length === 0) {
    files.warn(test.at, 'A test with no assertion passes if its output is not blank ("answered").');
    assertions.push({ type: "regex", value: "\\S", metric: "answered" });
  }
  const nameFor = uniqueIds();
  const graders: GraderSpec[] = [];
  for (const assertion of assertions) {
    const inCell = cells.includes(assertion);
    const { type, value, metric } = assertion;
    const [outcome = ""] = await files.attempt(test.at, async () => [
      await outcomeOf(assertion, test, inCell, context),
    ]);
    const label = inCell || !metric ? metric : render(String(metric), test.vars);
    const name = nameFor(String(label || type).replace(/^judge/, "my-judge"), "check");
    if (typeof outcome !== "string") {
      graders.push({ ...outcome, name, ...(typeOf(assertion).negated && { not: true }) });
      continue;
    }
    const check = value === undefined ? String(type) : `${type}: ${JSON.stringify(value)}`;
    graders.push({ id: "unsupported", name, config: { check } });
    files.warn(test.at, `"${type}" is skipped as UNSUPPORTED, which fails the gate: ${outcome}.`);
  }
  return graders;
}

async function outcomeOf(
  written: Assertion,
  test: Test,
  inCell: boolean,
  context: GradingContext,
): Promise<Outcome> {
  const { type } = typeOf(written);
  const isScript = ["javascript", "python", "fn", "eval"].includes(type);
  if (inCell && (isScript || asksForMore(written))) return cellsAreData;
  const other = Object.keys(written).find((key) => ![...assertionKeys, "config"].includes(key));
  if (other) return `Scorecast has no equal of its "${other}"`;
  if (written.weight === 0) return "with a weight of 0 it decides nothing, so remove it";
  if (written.threshold !== undefined && typeof written.threshold !== "number")
    return 'its "threshold" is not a number';
  if (type === "latency" || type === "cost") return plainGrader(written) ?? 'it has no "threshold"';

  const transforms = [test.options.transform, written.transform].filter(Boolean).map(String);
  const inFile = transforms.find(isFileRef);
  if (inFile) return `its transform is in a file, ${inFile}`;
  const settings = {
    transforms: transforms.map((code) => functionBody(code, "node")),
    parsed: context.parsed,
    threshold: written.threshold,
    config: written.config,
  };
  if (isScript) return codeGrader(written, test, settings, context);
  if (isFileRef(written.value) && isCode(written.value))
    return `its value comes from code, ${written.value}`;

  const value = inCell ? written.value : await loadedValue(written, test, context);
  const assertion = { ...written, value };
  if (type === "is-json" && typeof value === "string")
    assertion.value = parseData(value, "The schema");
  if (type === "llm-rubric" || type === "similar" || type === "similar:cosine")
    return transforms.length > 0
      ? "a model cannot grade a transformed output"
      : modelGrader(assertion, test, context);

  const plain = plainGrader(assertion);
  if (plain && transforms.length === 0 && !context.hasTools) return plain;
  const check = textCheck(assertion);
  if (check) return scriptGrader("node", { ...settings, check });
  return plain ? "a schema cannot read tool calls or a transform" : "no grader makes this check";
}

async function loadedValue({ value }: Assertion, { vars }: Test, context: GradingContext) {
  const { files, render } = context;
  const load = async (each: Json) => {
    if (!isFileRef(each)) return mapTexts(each, (text) => render(text, vars));
    return /\.(json|ya?ml)$/.test(each) ? files.data(each) : (await files.text(each)).trim();
  };
  if (value === undefined) return undefined;
  return Array.isArray(value) ? Promise.all(value.map(load)) : load(value);
}

async function codeGrader(
  assertion: Assertion,
  test: Test,
  settings: Omit<ScriptSettings, "check">,
  { files, render }: GradingContext,
): Promise<Outcome> {
  const language = typeOf(assertion).type === "python" ? "python" : "node";
  const { value } = assertion;
  if (typeof value !== "string" || value.startsWith("package:")) return "its value is not code";
  if (language === "python" && settings.transforms.length > 0)
    return "Python cannot read a transformed output";
  const [, file, name] = /^(file:\/\/.*?)(?::(\w+))?$/.exec(value.trim()) ?? [];
  const code = file ? await files.text(file) : render(value, test.vars);
  if (file && /\.[cm]?ts$/.test(file)) return `${file} is TypeScript, so compile it first`;
  if (!file && test.cells && code !== value)
    return `${cellsAreData}, so read them from context.vars`;
  const lacking = /\bcontext(?:\??\.get\(["']|\??\.|\[["'])(prompt|provider\w*|logProbs|trace)\b/;
  const [, part] = lacking.exec(code) ?? [];
  if (part) return `its context has no "${part}" here`;
  if (!file) return scriptGrader(language, { ...settings, check: functionBody(code, language) });
  // With the hash, an edited file is another scorer.
  const sha256 = createHash("sha256").update(code).digest("hex");
  const path = relative(files.home, files.pathOf(file));
  return scriptGrader(language, { ...settings, check: { path, name, sha256 } });
}

function modelGrader(assertion: Assertion, { options }: Test, context: GradingContext): Outcome {
  const { value, threshold } = assertion;
  const use = typeOf(assertion).type === "llm-rubric" ? "text" : "embedding";
  if (!value) return 'it has no "value"';
  if (use === "text" && options.rubricPrompt) return 'Scorecast has no equal of "rubricPrompt"';
  if (use === "embedding" && context.hasTools) return "it cannot read calls of tools";
  const given = assertion.provider ?? options.provider;
  const byUse = isRecord(given) && ("text" in given || "embedding" in given);
  const provider = byUse ? given[use] : given;
  // A test's provider is its judge, unless its id says that it embeds.
  const fits = byUse || /:embeddings?:/.test(JSON.stringify(given ?? "")) === (use === "embedding");
  const model = context.modelFor(use, fits ? provider : undefined);
  if (!model)
    return `Scorecast cannot call its provider, ${JSON.stringify(isRecord(provider) ? provider.id : provider)}`;
  if (use === "embedding")
    return { id: "similarity", config: { model, expect: value, threshold: threshold ?? 0.75 } };
  const rubric = typeof value === "string" ? value : JSON.stringify(value);
  return {
    id: "judge",
    config: { model, rubric, ...(threshold !== undefined && { passThreshold: threshold }) },
  };
}
