import type { IncomingMessage, ServerResponse } from "node:http";
import { finished } from "node:stream";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { checkNameLengths, didYouMean, EntryNotFound } from "@scorecast/core";
import { type Actor, type Engine, hasRole } from "@scorecast/engine";
import { z } from "zod";
import manifest from "../../package.json" with { type: "json" };
import { registryOperations } from "../operations/registry-operations.ts";
import { MethodNotAllowed, readJson, refusalOf, sendError } from "../rest/respond.ts";
import { decisionTools } from "./decision-tools.ts";
import { scorecardTools } from "./scorecard-tools.ts";

const tools = [...registryOperations, ...scorecardTools, ...decisionTools].map((tool) => ({
  ...tool,
  listing: {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchema(tool.input),
    annotations: { readOnlyHint: tool.role === "viewer" },
  },
}));

function resultOf(answer: object, isError: boolean): CallToolResult {
  const text = JSON.stringify(answer);
  return { content: [{ type: "text", text }], structuredContent: JSON.parse(text), isError };
}

/** A refusal is a result, so that the model that made the call can read it and correct itself. */
async function callTool(
  engine: Engine,
  actor: Actor,
  name: string,
  input: unknown,
): Promise<CallToolResult> {
  try {
    checkNameLengths({ name });
    const tool = tools.find((known) => known.name === name);
    if (tool) return resultOf(await tool.run(engine, actor, input), false);
    throw new EntryNotFound(
      `There is no tool "${name}".${didYouMean(
        name,
        tools.map((known) => known.name),
      )}`,
    );
  } catch (error) {
    return resultOf({ error: refusalOf(engine, error) }, true);
  }
}

/** Stateless: each request has a server of its own, for its own actor. */
export async function handleMcp(
  engine: Engine,
  actor: Actor,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const server = new Server(
    { name: "scorecast", version: manifest.version },
    { capabilities: { tools: {} } },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.filter(({ role }) => hasRole(actor, role)).map(({ listing }) => listing),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) =>
    callTool(engine, actor, params.name, params.arguments ?? {}),
  );
  const closed = new Promise((resolve) => finished(response, resolve));
  try {
    if (request.method !== "POST") throw new MethodNotAllowed(["POST"]);
    const body = await readJson(request);
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: undefined,
      enableJsonResponse: true,
    });
    await server.connect(transport);
    // The transport never returns from a call that was cancelled, which would keep its turns.
    await Promise.race([transport.handleRequest(request, response, body), closed]);
  } catch (error) {
    sendError(engine, response, error);
  } finally {
    await server.close();
  }
}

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
