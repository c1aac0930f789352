import { z } from "zod";
import { isRecord } from "../json.ts";

/** What a schema may be, with wrappers and unions opened. `value` settles a discriminator. */
export function schemaChoices(schema: z.ZodType, value: unknown): z.ZodType[] {
  const { def } = schema;
  if ("innerType" in def) return schemaChoices(def.innerType as z.ZodType, value);
  if (schema instanceof z.ZodPipe) return schemaChoices(schema.in as z.ZodType, value);
  if (schema instanceof z.ZodLazy) return schemaChoices(schema.unwrap() as z.ZodType, value);
  if (!(schema instanceof z.ZodUnion)) return [schema];
  const options = schema.options.flatMap((option) => schemaChoices(option as z.ZodType, value));
  if (!(schema instanceof z.ZodDiscriminatedUnion) || !isRecord(value)) return options;
  const key = schema.def.discriminator;
  const chosen = options.filter((option) =>
    childSchemas([option], key).some((tag) => tag.safeParse(value[key]).success),
  );
  return chosen.length > 0 ? chosen : options;
}

/** The schemas of one key or index, in any of `choices`. */
export function childSchemas(choices: z.ZodType[], key: PropertyKey): z.ZodType[] {
  return choices.flatMap((choice) => {
    if (choice instanceof z.ZodArray) return typeof key === "number" ? [choice.element] : [];
    if (choice instanceof z.ZodRecord) return [choice.valueType];
    const known = choice instanceof z.ZodObject && Object.hasOwn(choice.shape, key);
    return known ? [choice.shape[key as string]] : [];
  }) as z.ZodType[];
}

/** The value at `path`, and what the schema allows there. */
export function walkTo(schema: z.ZodType, root: unknown, path: readonly PropertyKey[]) {
  let value = root;
  let choices = schemaChoices(schema, value);
  for (const key of path) {
    value = typeof value === "object" && value !== null ? Reflect.get(value, key) : undefined;
    choices = childSchemas(choices, key).flatMap((child) => schemaChoices(child, value));
  }
  return { value, choices };
}
