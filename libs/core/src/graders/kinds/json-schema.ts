import type { SchemaValidateFunction, ValidateFunction } from "ajv";
import { z } from "zod";
import { canonicalJson, type JsonObject, nestsDeeperThan, parseJsonText } from "../../json.ts";
import { limits } from "../../limits.ts";
import { jsonObjectSchema } from "../../parsing/common.ts";
import { NotMeasured } from "../../scores/score.ts";
import { defineGrader, passFailCheck, passIf } from "../grader-kind.ts";
import { patternCompiler } from "../pattern.ts";

export const jsonSchemaGrader = defineGrader({
  id: "json-schema",
  summary: "Checks that the output is JSON that fits a schema.",
  config: z.strictObject({
    schema: jsonObjectSchema.optional().describe("Left out: any JSON passes."),
    allowFence: z.boolean().optional().describe("Accepts JSON inside a Markdown code fence."),
  }),
  plan: passFailCheck,
  // Only references and patterns let a short schema ask for much work.
  effort: ({ schema }) =>
    /"\$\w*[rR]ef"|"pattern/.test(JSON.stringify(schema ?? {})) ? "unbounded" : "by-size",
  problem: ({ schema = {} }) =>
    validatorOf(schema).then(
      () => undefined,
      (error: Error) => ({ path: "config.schema", message: error.message }),
    ),
  async grade({ schema = {}, allowFence }, { observation }) {
    const validate = await validatorOf(schema);
    const text = observation.output.trim();
    const fenced = /^```\w*\r?\n(.*)```$/s.exec(text)?.[1];
    const value = parseJsonText(allowFence ? (fenced ?? text) : text);
    if (value === undefined) {
      const hint = fenced && !allowFence ? " It is in a code fence: see config.allowFence." : "";
      return passIf(false, `The output is not JSON.${hint}`);
    }
    if (nestsDeeperThan(value, limits.jsonDepth))
      return passIf(false, `The output is nested more than ${limits.jsonDepth} deep.`);
    if (validate(value)) return passIf(true);
    const [error] = validate.errors ?? [];
    const extra = error?.params.additionalProperty;
    const place = error?.instancePath || "The output";
    return passIf(false, `${place} ${error?.message}${extra ? ` ("${extra}")` : ""}.`);
  },
});

/** In linear time. Ajv's own compares every pair of objects. */
const hasUniqueItems: SchemaValidateFunction = (wanted: boolean, items: unknown[]) => {
  const seen = new Map<string, number>();
  for (const [index, item] of wanted ? items.entries() : []) {
    const text = canonicalJson(item);
    if (seen.has(text)) {
      const message = `must NOT have duplicate items (items ## ${seen.get(text)} and ${index} are identical)`;
      hasUniqueItems.errors = [{ keyword: "uniqueItems", params: {}, message }];
      return false;
    }
    seen.set(text, index);
  }
  return true;
};

const compiled = new Map<string, Promise<ValidateFunction>>();

/** Compiling takes milliseconds, and a run asks for the same schema in every case. */
function validatorOf(schema: JsonObject): Promise<ValidateFunction> {
  const key = JSON.stringify(schema);
  const validator = compiled.get(key) ?? compile(schema);
  if (compiled.size >= 100) compiled.clear();
  compiled.set(key, validator);
  return validator;
}

async function compile({ $schema, $async: _, ...schema }: JsonObject): Promise<ValidateFunction> {
  const { default: Ajv } = /draft-0|2019/.test(String($schema))
    ? await import("ajv/dist/2019.js")
    : await import("ajv/dist/2020.js");
  const regExp = Object.assign(await patternCompiler(), { code: "re2js" });
  try {
    const options = { strict: false, validateFormats: false, ownProperties: true };
    const validate = new Ajv({ ...options, code: { regExp } })
      .removeKeyword("uniqueItems")
      .addKeyword({
        keyword: "uniqueItems",
        type: "array",
        schemaType: "boolean",
        validate: hasUniqueItems,
      })
      .compile(schema);
    // A schema that is only a reference to itself overflows the stack on any value.
    validate(null);
    return validate;
  } catch (error) {
    const reason = `The schema is not a valid JSON Schema: ${(error as Error).message.replace("schema is invalid: ", "").replaceAll("data/", "/")}`;
    throw new NotMeasured("SCRIPT_FAILED", reason);
  }
}
