import { jsonAsText, parseExactJson } from "../exact-json.ts";
import { type Json, type JsonObject, nestsDeeperThan } from "../json.ts";
import { limits } from "../limits.ts";

/** The first of these attributes that is set. */
export function first(attributes: JsonObject, ...keys: string[]): Json | undefined {
  return keys.map((key) => attributes[key]).find((value) => value !== undefined && value !== null);
}

export function asText(value: Json | undefined): string {
  return jsonAsText(value ?? "");
}

export function asObject(value: Json | undefined): JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? value : {};
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** Attributes carry structures as JSON text, which exporters may cut short. */
export function structured(value: Json | undefined): Json | undefined {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  const parsed = parseExactJson(value) ?? value;
  return nestsDeeperThan(parsed, limits.jsonDepth) ? value : parsed;
}

/** The list that was flattened into `<prefix>.0.<key>`, `<prefix>.1.<key>` and so on. */
export function flattenedList(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, Json][]>();
  for (const [name, value] of Object.entries(attributes)) {
    const match = name.startsWith(prefix) && /^\.(\d+)\.(.+)$/.exec(name.slice(prefix.length));
    if (!match) continue;
    const [index, entry] = [Number(match[1]), [match[2] ?? "", value] as [string, Json]];
    if (!items.get(index)?.push(entry)) items.set(index, [entry]);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries));
}
