import { z } from "zod";

type Property = z.core.JSONSchema.JSONSchema;

/**
 * A tool's arguments as JSON Schema. Model providers refuse a union at the top, so its options
 * become one object, in which a property is required if they all require it.
 */
export function inputSchema(input: z.ZodType) {
  const { oneOf, anyOf, ...whole } = z.toJSONSchema(input, { io: "input", unrepresentable: "any" });
  const options = oneOf ?? anyOf ?? [whole];
  const properties: Record<string, Property> = {};
  for (const option of options) {
    for (const [name, property] of Object.entries(option.properties as Record<string, Property>)) {
      const earlier = properties[name]?.enum ?? [];
      properties[name] =
        property.const === undefined
          ? property
          : { type: "string", enum: [...earlier, property.const] };
    }
  }
  const required = Object.keys(properties).filter((name) =>
    options.every((option) => option.required?.includes(name)),
  );
  return { ...whole, type: "object" as const, properties, required };
}
