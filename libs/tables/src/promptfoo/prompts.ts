import { isRecord, type Json, type JsonObject, parseExactJson } from "@scorecast/core";
import { refuse } from "../refuse.ts";
import {
  type ConfigFiles,
  cannot,
  isCode,
  isFileRef,
  listOf,
  parseData,
  refuseKeys,
} from "./config-files.ts";
import { type HarnessTemplates, mapTexts, type Render, withOwnPlaceholders } from "./templates.ts";
import type { Test } from "./tests.ts";

export interface Prompt {
  at: string;
  label: string | undefined;
  source: string;
  /** What it is for each test. */
  texts: string[];
}

const namesFile = (text: string) =>
  isFileRef(text) ||
  (/^[^\s{]+$/.test(text) && (/\.(txt|md|j2|jsonl?|ya?ml|csv)$/.test(text) || isCode(text)));

export async function readPrompts(
  config: JsonObject,
  tests: Test[],
  files: ConfigFiles,
  render: Render,
): Promise<Prompt[]> {
  const { prompts: given = ["{{prompt}}"] } = config;
  const entries = isRecord(given)
    ? Object.entries(given).map(([id, label]) => ({ id, label }))
    : listOf(given);
  if (entries.length === 0) files.issues.push({ path: "prompts", message: "Add a prompt." });
  const prompts: Prompt[] = [];
  for (const [index, entry] of entries.entries()) {
    const at = `prompts[${index}]`;
    const read = await files.attempt(at, async () => {
      const own: JsonObject = isRecord(entry) ? entry : { raw: entry };
      refuseKeys(own, ["id", "raw", "label"]);
      const written = own.raw ?? own.id;
      if (typeof written !== "string") return cannot("Write a prompt as text, or name its file.");
      const label = own.label === undefined ? undefined : String(own.label);
      return (await sourcesOf(written, files)).map((source) => {
        if (/\{[{%][^}]*\b_conversation\b/.test(source))
          cannot('Scorecast has no "_conversation". Write the chat as a case with "turns".');
        return { at, label, source, texts: tests.map((test) => textOf(source, test, render)) };
      });
    });
    prompts.push(...read);
  }
  return prompts;
}

async function sourcesOf(written: string, files: ConfigFiles): Promise<string[]> {
  if (/^(exec:|(langfuse|portkey|helicone):\/\/)/.test(written))
    refuse(written, "Scorecast cannot get a prompt from there. Save the prompt in a file.");
  if (!namesFile(written)) return [written];
  const sources: string[] = [];
  for (const path of await files.matching(written)) {
    const name = files.nameOf(path);
    if (isCode(path) || path.endsWith(".csv"))
      refuse(name, "Scorecast takes prompts from text, JSON and YAML files. Save it as one.");
    const text = await files.text(path);
    if (/\.ya?ml$/.test(path)) sources.push(JSON.stringify(parseData(text, name)));
    else if (/\.(txt|jsonl)$/.test(path)) {
      const parts = text.split(path.endsWith(".txt") ? /^---[ \t]*$/m : "\n");
      sources.push(...parts.map((part) => part.trim()).filter(Boolean));
    } else sources.push(text);
    if (!text.trim()) refuse(name, "It is empty. Write the prompt in it.");
  }
  return sources;
}

/** In a prompt that is JSON, each text is filled by itself, so that quotes in a var do no harm. */
function textOf(source: string, { vars, options }: Test, render: Render): string {
  const json = structureOf(source);
  const text = json
    ? JSON.stringify(
        mapTexts(json, (each) => render(each, vars)),
        null,
        2,
      )
    : render(source, vars);
  return `${options.prefix ?? ""}${text}${options.suffix ?? ""}`;
}

/** The list or object that a text is, if it is one. */
export const structureOf = (text: string) =>
  /^\s*[[{]/.test(text) ? (parseExactJson(text) as Json | undefined) : undefined;

function chatOf(text: string) {
  const list = /^\s*- role:/.test(text) ? parseData(text, "The prompt") : structureOf(text);
  if (!Array.isArray(list) || !list.some((item) => isRecord(item) && "role" in item)) {
    if (/^\s*\[\s*\{\s*"role"/.test(text))
      cannot("Once filled in, this chat is not valid JSON. Write a var as {{ name | dump }}.");
    return [{ role: "user", content: text }];
  }
  return list.map((message) => {
    const { role, content, ...rest } = isRecord(message) ? message : ({} as JsonObject);
    refuseKeys(rest, []);
    if (typeof role === "string" && typeof content === "string") return { role, content };
    return cannot('Each message needs a "role", and text as its "content". Images cannot be sent.');
  });
}

/** The keys of a model harness that sends this prompt. */
export function modelPrompt({ source, texts }: Prompt, templates: HarnessTemplates) {
  const chats = texts.map(chatOf);
  const roles = new Set(chats.map((chat) => chat.map(({ role }) => role).join()));
  if (roles.size > 1 || chats[0]?.at(-1)?.role !== "user")
    cannot("A chat needs the same roles for every test, and a user's message at its end.");
  const written = structureOf(source);
  const messages = (chats[0] ?? []).map(({ role }, index) => {
    const own = Array.isArray(written) ? written[index] : undefined;
    const candidate = withOwnPlaceholders(isRecord(own) ? String(own.content) : source);
    const wanted = chats.map((chat) => chat[index]?.content ?? "");
    return { role, content: templates.giving(wanted, candidate) };
  });
  const prompt = messages.pop()?.content;
  const system = messages[0]?.role === "system" ? messages.shift()?.content : undefined;
  return { system, examples: messages.length > 0 ? messages : undefined, prompt };
}

/** A harness template that gives the prompt as one text. */
export const textPrompt = ({ source, texts }: Prompt, templates: HarnessTemplates) =>
  templates.giving(texts, withOwnPlaceholders(source));
