import type { Message } from "@scorecast/core";
import { parseEmbedded } from "../formats/parse-json.ts";
import { isObject, toText } from "../written.ts";

type Chat = Record<string, unknown>[];

const isListWith = (value: unknown, key: string): value is Chat =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((item) => isObject(item) && typeof item[key] === "string");

export const isMessageList = (value: unknown) => isListWith(value, "role");

const shareGptRoles = new Map([
  ["human", "user"],
  ["gpt", "assistant"],
  ["chatgpt", "assistant"],
  ["bard", "assistant"],
  ["bing", "assistant"],
  ["model", "assistant"],
]);

/** The messages that a value holds, as `{role, content}` or as ShareGPT's `{from, value}`. */
export function chatOf(given: unknown): Chat | undefined {
  const list = parseEmbedded(given);
  if (isMessageList(list)) return list as Chat;
  if (!isListWith(list, "from") || !list.every((item) => "value" in item)) return undefined;
  return list.map(({ from, value }) => ({
    role: shareGptRoles.get(toText(from).toLowerCase()) ?? from,
    content: value,
  }));
}

/** Chat messages as text. `onLoss` is told of each part that a case cannot hold. */
export function toMessages(list: Chat, onLoss: (what: string) => void): Message[] {
  const partText = (part: unknown) => {
    if (!isObject(part)) return [toText(part)];
    if (typeof part.text === "string") return [part.text];
    onLoss(`a part of type ${toText(part.type ?? "unknown")}`);
    return [];
  };
  return list.map(({ role, content, name, ...rest }) => {
    for (const [key, value] of Object.entries(rest)) if (value !== null) onLoss(`"${key}"`);
    return {
      role: toText(role),
      content: [content ?? []].flat().flatMap(partText).join("\n"),
      ...(typeof name === "string" && { name }),
    };
  });
}

/** The assistant's reply that ends a chat, if one does. */
export function closingAnswer(messages: Message[] = []): string | undefined {
  const last = messages.at(-1);
  const asked = messages.some(({ role }) => role === "user");
  return asked && last?.role === "assistant" && last.content.trim() ? last.content : undefined;
}
