import { Ajv } from "ajv";
import { expect, it } from "vitest";
import { evalFileJsonSchema } from "../../../../tools/schema/eval-file-schema.ts";
import { parseSpec, specIssues } from "../parsing/parse-spec.ts";
import { modelSchema } from "../providers/model.ts";
import { evalFileSchema } from "./eval-file.ts";
import { bundleSchema, judgeSchema } from "./kinds.ts";

const judge = { id: "j", kind: "model", model: "m" };
const criterion = (fields) => ({ criteria: [{ id: "c", description: "d", ...fields }] });

it.each([
  [
    { passTreshold: 1 },
    "passTreshold",
    'Unknown key "passTreshold". Did you mean "passThreshold"?',
  ],
  [{ rubric: { id: "r", verson: "1" } }, "rubric.verson", 'Did you mean "version"?'],
  [{ rubric: { id: "r", zzzzzzzz: 1 } }, "rubric.zzzzzzzz", 'The keys here are "id", "version".'],
  [{ model: undefined, modle: "m" }, "modle", 'Did you mean "model"?'],
  [{ model: undefined }, "model", "This field is missing."],
  [{ rubric: {} }, "rubric.id", "This field is missing. Add it, as text."],
  [
    { kind: undefined },
    "kind",
    'This field is missing. Use one of "model", "harness", "pairwise", "panel".',
  ],
  [{ kind: undefined, knd: "model" }, "knd", 'Did you mean "kind"?'],
  [{ kind: "llm" }, "kind", 'Use one of "model", "harness", "pairwise", "panel".'],
  [{ provider: "OpenAI" }, "provider", 'Did you mean "openai"? Use one of "openai", "anthropic".'],
  [{ description: 42 }, "description", 'Expected text, not 42. Put it in quotes: "42".'],
  [{ model: 4 }, "model", 'Put it in quotes: "4".'],
  [{ version: 1.1 }, "version", "Write the version as text"],
  [{ passThreshold: "0.5" }, "passThreshold", "Remove the quotes."],
  [{ passThreshold: 80 }, "passThreshold", "Use a number that is at most 1."],
  [{ tags: "a" }, "tags", "Expected a list"],
  [{ criteria: null }, "criteria", "This is empty."],
  [{ criteria: [] }, "criteria", "This cannot be empty."],
  [criterion({ weight: 0 }), "criteria[0].weight", " 0."],
  [criterion({ passThreshold: 4 }), "criteria[0].passThreshold", "at most 1."],
  [
    criterion({
      labels: [
        { label: "low", value: 0 },
        { label: "high", value: 5 },
      ],
    }),
    "criteria[0].labels[1].value",
    "at most 1.",
  ],
])("explains %j", (change, path, message) => {
  expect(specIssues(judgeSchema, { ...judge, ...change })).toEqual([
    { path, message: expect.stringContaining(message) },
  ]);
});

it("finds a key's neighbours through lists inside unions", () => {
  const file = { run: { harness: ["a", { id: "b", vresion: "1" }] } };
  expect(specIssues(evalFileSchema, file)).toEqual([
    { path: "run.harness[1].vresion", message: expect.stringContaining('"version"?') },
  ]);
});

it("throws every problem under the given path, and returns what fits", () => {
  expect(() =>
    parseSpec(bundleSchema, { judges: [{ ...judge, id: 1 }], rubric: [] }, ["b"]),
  ).toThrow(/^b.judges\[0\].id: .*\nb.rubric: .*"rubrics"\?$/);
  expect(parseSpec(bundleSchema, { judges: [judge] })).toEqual({ judges: [judge] });
});

it("gives editors a schema that takes unquoted text and refuses unknown keys", () => {
  const fits = new Ajv({ allowUnionTypes: true }).compile(evalFileJsonSchema());
  const rubrics = [{ id: "r", version: 1.1, criteria: [{ id: "c", description: "d" }] }];
  expect(fits({ rubrics, judges: [judge], datasets: [{ id: "d", file: "d.csv" }] })).toBe(true);
  expect(fits({ run: { concurency: 4 } })).toBe(false);
});

it.each(["apiKey", "api_key", "token"])("a model's %s is sent to the secret store", (path) => {
  const model = { id: "m", provider: "openai", model: "m", [path]: "hunter2" };
  expect(specIssues(modelSchema, model)).toEqual([
    { path, message: expect.stringContaining("scorecast secret set") },
  ]);
});
