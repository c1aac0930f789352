import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as clientModule from "@scorecast/client";
import { mcpClient } from "../registry/mcp-client.ts";
import type { Site } from "./site.ts";

export type Call = {
  name: string;
  /** It asks for what an export leaves out. */
  notExported?: true;
} & (
  | { graphql: string; variables?: Record<string, unknown> }
  | { subscription: string; variables: Record<string, unknown> }
  | { rest: string; body?: unknown }
  | { mcp: string; input: Record<string, unknown> }
  /** `reads`: a JSON Lines file that the command writes. */
  | { cli: string[]; reads?: string }
  | { wait: string }
  | { list: "client" | "mcp" }
);

const jsonLines = (text: string): unknown[] =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** As an object, so that a name added later is no difference. */
const nameSet = (names: string[]) => Object.fromEntries(names.map((name) => [name, true]));

async function ask({ api, cli, folder }: Site, call: Call): Promise<unknown> {
  if ("graphql" in call) return api.query(call.graphql, call.variables);
  if ("wait" in call) return api.client.wait(call.wait);
  if ("subscription" in call) {
    const updates = [];
    for await (const update of api.events(call.subscription, call.variables)) updates.push(update);
    return updates;
  }
  if ("rest" in call) {
    const [method, path = ""] = call.rest.split(" ");
    const headers = { "content-type": "application/json" };
    const response = await api.fetch(path, { method, headers, body: JSON.stringify(call.body) });
    const body = path.endsWith("jsonl") ? jsonLines(await response.text()) : await response.json();
    return { status: response.status, body };
  }
  if ("cli" in call) {
    const { code, stdout } = await cli(...call.cli, "--json");
    const file = call.reads && jsonLines(readFileSync(join(folder, call.reads), "utf8"));
    return { code, stdout: stdout && JSON.parse(stdout), file };
  }
  if ("list" in call && call.list === "client")
    return {
      exports: nameSet(Object.keys(clientModule)),
      methods: nameSet(Object.keys(api.client)),
    };

  const mcp = await mcpClient(api);
  try {
    if ("mcp" in call) return await mcp.call(call.mcp, call.input);
    return nameSet((await mcp.client.listTools()).tools.map(({ name }) => name));
  } finally {
    await mcp.client.close();
  }
}

// Wording, the form of a cursor and timings are no part of the promise.
const unpromised = /^(message|summary|warnings|causes|statusReason|\w*[cC]ursor|durationMs)$/;

/** The part of a call's answer that later releases must repeat. */
export async function answer(site: Site, call: Call): Promise<unknown> {
  return JSON.parse(JSON.stringify(await ask(site, call)), (key, value) => {
    if (unpromised.test(key)) return undefined;
    const fraction = typeof value === "number" && !Number.isInteger(value);
    return fraction ? Number(value.toPrecision(9)) : value;
  });
}
