import type { InputType, OutputType } from "@pothos/core";
import {
  caseSpecSchema,
  criterionSchema,
  formatRef,
  graderSpecSchema,
  judgingFields,
  parseRef,
  providerSchema,
  type Ref,
  refSchema,
  userSchema,
} from "@scorecast/core";
import { z } from "zod";
import { builder, type Types } from "./builder.ts";

type Values = Record<string, unknown>;

/** How a zod schema looks in GraphQL. A type that is never asked for is never declared. */
export interface SpecType {
  input(): InputType<Types>;
  output(): OutputType<Types>;
  /** From an input to what the schema takes. */
  read(value: unknown): unknown;
  /** From what the schema gave to an output. */
  show(value: unknown): unknown;
}

const same = (value: unknown) => value;
export const capital = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

function scalar(name: "String" | "Int" | "Float" | "Boolean" | "JSON"): SpecType {
  return { input: () => name, output: () => name, read: same, show: same };
}

function choice(name: string, values: readonly unknown[]): SpecType {
  const entries = values.map((value) => [String(value).toUpperCase(), { value: String(value) }]);
  const type = once(() =>
    builder.enumType(name, {
      values: Object.fromEntries(entries) as Record<string, { value: string }>,
    }),
  );
  return { input: type, output: type, read: same, show: same };
}

const judgeRubric: SpecType = {
  input: once(() =>
    builder.inputType("JudgeRubricInput", {
      isOneOf: true,
      fields: (t) => ({
        text: t.string(),
        ref: t.string({ description: "id, id@1.2.0 or id@tag." }),
      }),
    }),
  ),
  output: once(() =>
    builder.objectRef<{ text?: string; ref?: string }>("JudgeRubric").implement({
      description: "One of its fields is set.",
      fields: (t) => ({
        text: t.exposeString("text", { nullable: true }),
        ref: t.exposeString("ref", { nullable: true }),
      }),
    }),
  ),
  read(value) {
    const { text, ref } = value as { text?: string; ref?: string };
    if (ref === undefined) return text;
    const { name, selector } = parseRef(ref);
    return { id: name, version: selector };
  },
  show: (value) => (typeof value === "string" ? { text: value } : { ref: formatRef(value as Ref) }),
};

const names = new Map<z.ZodType, string>([
  [criterionSchema, "RubricCriterion"],
  [caseSpecSchema, "DatasetCase"],
  [providerSchema, "ModelProvider"],
  [userSchema, "SimulatedUser"],
]);

const known = new Map<z.ZodType, SpecType>([
  [refSchema, { ...scalar("String"), show: (ref) => formatRef(ref as Ref) }],
  [judgingFields.rubric.unwrap(), judgeRubric],
  [graderSpecSchema, scalar("JSON")],
]);

function specType(schema: z.ZodType, nameHere: string): SpecType {
  // `describe` makes a copy, which stands for its original.
  const original = (schema._zod.parent ?? schema) as z.ZodType;
  const type =
    known.get(schema) ?? known.get(original) ?? derive(schema, names.get(schema) ?? nameHere);
  known.set(schema, type);
  return type;
}

function derive(schema: z.ZodType, name: string): SpecType {
  if (schema instanceof z.ZodString) return scalar("String");
  if (schema instanceof z.ZodBoolean) return scalar("Boolean");
  if (schema instanceof z.ZodNumber)
    return scalar(schema.format?.includes("int") ? "Int" : "Float");
  if (schema instanceof z.ZodEnum) return choice(name, schema.options);
  if (schema instanceof z.ZodObject || schema instanceof z.ZodDiscriminatedUnion)
    return objectType(schema, name);
  return scalar("JSON");
}

/** The options of a union become one object: a field is required if they all require it. */
export function fieldsOf(schema: z.ZodType, name: string) {
  const options = (schema instanceof z.ZodUnion ? schema.options : [schema]) as z.ZodObject[];
  const keys = new Set(options.flatMap((option) => Object.keys(option.shape)));
  return [...keys].map((key) => {
    const given: z.ZodType[] = options.flatMap((option) => option.shape[key] ?? []);
    const [first = z.unknown()] = given;
    const inner = ("innerType" in first.def ? first.def.innerType : first) as z.ZodType;
    const list = inner instanceof z.ZodArray;
    const type =
      inner instanceof z.ZodLiteral
        ? choice(
            name + capital(key),
            given.map((literal) => (literal as z.ZodLiteral).value),
          )
        : specType(list ? (inner.element as z.ZodType) : inner, name + capital(key));
    const required =
      given.length === options.length && given.every((each) => !("innerType" in each.def));
    const each = (convert: typeof same) => (value: unknown) =>
      list ? (value as unknown[]).map(convert) : convert(value);
    return {
      key,
      type,
      list,
      required,
      description: first.description,
      read: each(type.read),
      show: each(type.show),
    };
  });
}

export type InputBuilder = PothosSchemaTypes.InputFieldBuilder<Types, "InputObject">;

export function inputFields(t: InputBuilder, fields: ReturnType<typeof fieldsOf>) {
  return Object.fromEntries(
    fields.map(({ key, type, list, required, description }) => [
      key,
      t.field({ type: list ? [type.input()] : type.input(), required, description }),
    ]),
  );
}

/** `<name>Input` and `<name>`. The latter lacks the fields in `hidden`. */
export function objectType(
  schema: z.ZodType,
  name: string,
  outputName = name,
  hidden: string[] = [],
): SpecType {
  const fields = fieldsOf(schema, name);
  return {
    input: once(() => builder.inputType(`${name}Input`, { fields: (t) => inputFields(t, fields) })),
    output: once(() =>
      builder.objectRef<Values>(outputName).implement({
        fields: (t) =>
          Object.fromEntries(
            fields
              .filter(({ key }) => !hidden.includes(key))
              .map(({ key, type, list, required, description, show }) => [
                key,
                t.field({
                  type: (list ? [type.output()] : type.output()) as "JSON",
                  nullable: !required,
                  description,
                  resolve: (values) => (values[key] === undefined ? null : show(values[key])),
                }),
              ]),
          ),
      }),
    ),
    read: (values) =>
      Object.fromEntries(
        fields.flatMap(({ key, read }) => {
          const value = (values as Values)[key];
          return value == null ? [] : [[key, read(value)]];
        }),
      ),
    show: same,
  };
}
