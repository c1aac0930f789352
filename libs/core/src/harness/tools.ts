import { isRecord, type JsonObject } from "../json.ts";
import type { SpecIssue } from "../problems.ts";

/** A function that a model may call. */
export interface Tool {
  name: string;
  description?: string;
  /** A JSON Schema of its arguments. */
  parameters: JsonObject;
  strict?: boolean;
}

/** A tool may be written in our form, in OpenAI's or in Anthropic's, and goes to either provider. */
export function toolOf(written: JsonObject): Tool {
  const {
    type: _,
    input_schema,
    ...tool
  } = isRecord(written.function) ? written.function : written;
  const parameters = tool.parameters ?? input_schema ?? { type: "object", properties: {} };
  return { ...tool, parameters } as Tool;
}

export function checkTools(written: JsonObject[] = []): SpecIssue[] {
  const tools = written.map(toolOf);
  const problemOf = ({ name, parameters, ...rest }: Tool, index: number) => {
    const { type = "function" } = written[index] ?? {};
    if (type !== "function" && type !== "custom")
      return "Only functions go here. Put a provider's own tools in the model's \"params\".";
    if (typeof name !== "string" || name === "") return 'Give the tool a "name".';
    if (tools.findIndex((tool) => tool.name === name) < index)
      return `Two tools are named "${name}". Rename one.`;
    const unknown = Object.keys(rest).find((key) => key !== "description" && key !== "strict");
    if (unknown)
      return `Unknown key "${unknown}". A tool takes name, description, parameters and strict.`;
    if (parameters.type !== "object")
      return 'Give "parameters" as a JSON Schema that has "type": "object".';
    return undefined;
  };
  return tools.flatMap((tool, index) => {
    const message = problemOf(tool, index);
    return message ? [{ path: `tools[${index}]`, message }] : [];
  });
}
