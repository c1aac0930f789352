import { placeholdersIn, renderHarnessTemplate, type TemplateValues } from "../parsing/template.ts";
import { type Message, taskOf } from "../specs/case.ts";
import type { HarnessSpec } from "../specs/harness.ts";

/** What a model harness sends. In a chat, its `prompt` stands for the last message alone. */
export function modelMessages(
  { system, examples = [], prompt }: Omit<Extract<HarnessSpec, { kind: "model" }>, "id" | "kind">,
  values: TemplateValues,
): Message[] {
  const { input } = values;
  const { messages = [], task } = input;
  const render = (role: string, template: string, own = values) => ({
    role,
    content: renderHarnessTemplate(template, own),
  });
  const start = [
    ...(system === undefined ? [] : [render("system", system)]),
    ...examples.map(({ role, content }) => render(role, content)),
  ];
  if (prompt === undefined && messages.length > 0) return [...start, ...messages];

  const last = messages.at(-1);
  // A case may have a task of its own beside its messages, and a prompt may lay the chat out itself.
  const isChat =
    last?.role === "user" &&
    [last.content, taskOf({ messages })].includes(task) &&
    !placeholdersIn(prompt ?? "").includes("messages");
  const own = isChat ? { ...values, input: { ...input, task: last.content } } : values;
  return [
    ...start,
    ...(isChat ? messages.slice(0, -1) : []),
    render("user", prompt ?? "{{task}}", own),
  ];
}
