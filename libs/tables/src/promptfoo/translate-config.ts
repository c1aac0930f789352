import { basename, dirname, resolve } from "node:path";
import {
  type CaseSpec,
  type EvalFileSpec,
  isRecord,
  type JsonObject,
  judgeMetric,
  type SpecIssue,
  taskOf,
} from "@scorecast/core";
import { stringify } from "yaml";
import { InvalidEvalFile } from "../eval-file/invalid-eval-file.ts";
import { evalFileIssues } from "../eval-file/read-eval-file.ts";
import { parseYaml } from "../formats/parse-yaml.ts";
import { refuse } from "../refuse.ts";
import { mapValues, toJson } from "../written.ts";
import { ConfigFiles, isCode, recordOf, withRefs } from "./config-files.ts";
import { gradersOf } from "./graders.ts";
import { uniqueIds } from "./ids.ts";
import { readPrompts } from "./prompts.ts";
import { Providers } from "./providers.ts";
import { type Env, HarnessTemplates, renderer } from "./templates.ts";
import { readTests } from "./tests.ts";

export interface TranslateOptions {
  env: Env;
  /** The folder of the eval file. Left out: the config's. */
  home?: string | undefined;
}

const readKeys = [
  ...["description", "prompts", "providers", "targets", "tests", "defaultTest", "env", "tags"],
  ...["metadata", "evaluateOptions", "commandLineOptions", "assertionTemplates", "$schema"],
];
/** Without these, other tests would run than the config asks for. */
const refusedKeys = ["scenarios", "extensions", "redteam", "nunjucksFilters"];

/** The eval file that a promptfoo config amounts to. What it throws names all that is in the way. */
export async function translateConfig(path: string, options: TranslateOptions) {
  if (isCode(path)) refuse(path, "Scorecast reads a config in YAML or JSON. Save it as one.");
  const dir = dirname(resolve(path));
  const files = new ConfigFiles(dir, resolve(options.home ?? dir));
  const { data, faults, locate } = parseYaml(await files.text(resolve(path)));
  if (faults[0]) throw new InvalidEvalFile(path, [{ ...faults[0], path: "" }]);
  const config = withRefs(toJson(data));
  if (!isRecord(config)) refuse(path, 'A config needs "prompts", "providers" and "tests".');
  const withLine = (issue: SpecIssue) => ({ ...issue, line: locate(issue.path).line });

  const { spec, origins } = await evalFileOf(config, files, options);
  if (files.issues.length > 0) throw new InvalidEvalFile(path, files.issues.map(withLine));

  /** Takes issues with paths in the eval file, and puts each where the config has its cause. */
  const refusal = (issues: SpecIssue[]) => {
    const placed = issues.map((issue) => {
      const [, entry = "", key] =
        /^((?:datasets\[0\]\.cases|\w+)\[\d+\])\.?(.*)/.exec(issue.path) ?? [];
      const origin = origins.get(entry);
      return origin ? { path: origin, message: `${key && `${key}: `}${issue.message}` } : issue;
    });
    return new InvalidEvalFile(path, placed.map(withLine));
  };
  const issues = evalFileIssues(spec);
  if (issues.length > 0) throw refusal(issues);
  const toYaml = () => stringify(spec, { lineWidth: 100, aliasDuplicateObjects: false });
  return { spec, refusal, warnings: files.warnings.map(withLine), toYaml };
}

async function evalFileOf(config: JsonObject, files: ConfigFiles, options: TranslateOptions) {
  const { maxConcurrency, repeat, ...unused } = {
    ...recordOf(config.evaluateOptions),
    ...recordOf(config.commandLineOptions),
  };
  const ownEnv = mapValues(recordOf(config.env), String);
  const ownKeys = Object.keys(ownEnv).filter((name) => name.endsWith("_API_KEY"));
  const unread = Object.keys(config).filter((key) => !readKeys.includes(key));
  for (const key of [...unread, ...Object.keys(unused)]) {
    const message = `Scorecast has no equal of "${key}".`;
    if (refusedKeys.includes(key) || /^(filter.*|grader|vars?|prompts|providers|tests)$/.test(key))
      files.issues.push({ path: key, message: `${message} Remove it to run the rest.` });
    else files.warn(key, `${message} It has no effect.`);
  }
  for (const name of ownKeys)
    files.warn(`env.${name}`, `A key is never stored, so ${name} is read from the environment.`);

  const env = { ...options.env, ...ownEnv };
  const render = renderer(env);
  const tests = await readTests(config, files, render);
  const prompts = await readPrompts(config, tests, files, render);
  const templates = new HarnessTemplates(tests);
  const providers = new Providers(files, { env, ownEnv, render });
  await providers.read(config, prompts, tests, templates);

  const { models, harnesses, origins } = providers;
  const cases: CaseSpec[] = [];
  for (const [index, test] of tests.entries()) {
    const { vars, metadata, at } = test;
    origins.set(`datasets[0].cases[${index}]`, at);
    cases.push({
      task: taskOf({ vars }) ?? String(metadata.description ?? `Test ${index + 1}`),
      vars: { ...vars, ...templates.added[index] },
      graders: await files.attempt(at, () => gradersOf(test, providers)),
      ...(Object.keys(metadata).length > 0 && { metadata }),
    });
  }

  const name = String(config.description || basename(files.dir) || "promptfoo")
    .trim()
    .slice(0, 100);
  const required = requiredMetrics(cases);
  const metadata = { ...recordOf(config.tags), ...recordOf(config.metadata) };
  const spec = {
    datasets: [{ id: uniqueIds()(name, "promptfoo"), cases }],
    models,
    harnesses,
    run: {
      name,
      harness: harnesses.length > 1 ? harnesses.map(({ id }) => id) : undefined,
      required: required.length > 0 ? required : undefined,
      keepReasoning: true,
      concurrency: maxConcurrency,
      trials: repeat,
      metadata: Object.keys(metadata).length > 0 ? metadata : undefined,
    },
    gate: { minPassRate: 1 },
  };
  // As a file would hold it: without the keys that have no value.
  return { spec: JSON.parse(JSON.stringify(spec)) as EvalFileSpec, origins };
}

/** Every assertion must pass. By themselves, a judge and an unknown cost may have no say. */
function requiredMetrics(cases: CaseSpec[]): string[] {
  const metrics = cases
    .flatMap(({ graders = [] }) => graders)
    .flatMap(({ id, name = id }) => {
      if (id === "judge") return judgeMetric(name);
      return id === "cost" || id === "latency" ? name : [];
    });
  return [...new Set(metrics)];
}
