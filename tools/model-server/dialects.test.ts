import { expect, it } from "vitest";
import { anthropic } from "./anthropic.ts";
import { openai } from "./openai.ts";

const hello = { model: "m", max_tokens: 9, messages: [{ role: "user", content: "Hello" }] };
const headers = { "anthropic-version": "2023-06-01" };
const image = { type: "image_url", image_url: { url: "data:image/png;base64,AAAA" } };
const holding = (a) => ({
  type: "object",
  properties: { a },
  required: ["a"],
  additionalProperties: false,
});
const withSchema = {
  openai: (schema) => ({
    response_format: { type: "json_schema", json_schema: { name: "v", strict: true, schema } },
  }),
  anthropic: (schema) => ({ output_config: { format: { type: "json_schema", schema } } }),
};

it.each([
  [openai, { messages: [] }],
  [openai, { messages: [{ role: "tool", content: "no call id" }] }],
  [openai, { messages: [{ role: "system", content: [image] }] }],
  [openai, { stop: ["a", "b", "c", "d", "e"] }],
  [openai, { response_format: { type: "json_object" } }],
  [openai, { output_config: {} }],
  [anthropic, { max_tokens: undefined }],
  [anthropic, { messages: [{ role: "user", content: " " }] }],
  [anthropic, { messages: [{ role: "user", content: [image] }] }],
  [anthropic, { output_config: { effort: "some" } }],
  [anthropic, { response_format: { type: "text" } }],
])("rejects what the provider forbids (%#)", (dialect, change) => {
  expect(dialect.read(hello, headers).prompt).toBe("Hello");
  expect(() => dialect.read({ ...hello, ...change }, headers)).toThrow();
});

it.each([openai, anthropic])("$provider takes only a strict schema, at any depth", (dialect) => {
  const read = (schema) =>
    dialect.read({ ...hello, ...withSchema[dialect.provider](schema) }, headers);
  expect(read(holding({ type: "array", items: holding({ type: "number" }) })).model).toBe("m");
  for (const schema of [
    { ...holding({ type: "number" }), required: [] },
    holding({ type: "number", maximum: 1 }),
    holding({ type: "string", maxLength: 9 }),
    holding({ type: "array", items: { type: "object" } }),
    holding({ anyOf: [{ type: "object" }] }),
  ])
    expect(() => read(schema)).toThrow(/strict schema/);
});
