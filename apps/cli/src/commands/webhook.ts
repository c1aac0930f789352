import { graphql, unwrap } from "@scorecast/client";
import {
  CreateWebhook,
  DeleteWebhook,
  TestWebhook,
  Webhooks,
} from "@scorecast/client/operations/settings";
import { EntryNotFound } from "@scorecast/core";
import { table } from "../report/blocks.ts";
import { moment, upperCase } from "../report/words.ts";
import { ask } from "../session.ts";
import { type JsonFlag, note, print } from "../terminal/output.ts";

const Log = graphql(`query WebhookLog($id: ID!) {
  webhook(id: $id) {
    deliveries { nodes { id type status attempts responseStatus error createdAt nextAttemptAt } }
  }
}`);

export async function list(flags: JsonFlag): Promise<void> {
  const { webhooks } = await ask(Webhooks, {});
  const rows = webhooks.map(({ id, url, format, events, pending }) => [
    id,
    url,
    format.toLowerCase(),
    events?.join(", ") ?? "all",
    String(pending),
  ]);
  print(flags, webhooks, [table(["Id", "Address", "Format", "Events", "Waiting"], rows)]);
}

export async function create(
  url: string,
  flags: JsonFlag & { format?: "standard" | "slack"; event?: string[] },
): Promise<void> {
  const format = flags.format && upperCase(flags.format);
  const events = flags.event?.flatMap((types) => types.split(","));
  const { webhookCreate } = await ask(CreateWebhook, { url, format, events });
  const { webhook, secret } = unwrap(webhookCreate, "WebhookCreated");
  note(`Created the webhook ${webhook.id} for ${webhook.url}. Its secret is shown only this once.`);
  print(flags, { id: webhook.id, secret }, secret);
}

export async function test(id: string, flags: JsonFlag): Promise<void> {
  const sent = unwrap((await ask(TestWebhook, { id })).webhookTest, "WebhookDelivery");
  print(flags, sent, sent.error ?? `Delivered. The receiver answered ${sent.responseStatus}.`);
  if (sent.status !== "DELIVERED") process.exitCode = 1;
}

export async function log(id: string, flags: JsonFlag): Promise<void> {
  const { webhook } = await ask(Log, { id });
  if (!webhook)
    throw new EntryNotFound(`There is no webhook "${id}". See "scorecast webhook list".`);
  const { nodes } = webhook.deliveries;
  const rows = nodes.map(({ createdAt, type, status, attempts, responseStatus, error }) => [
    moment(createdAt),
    type,
    status.toLowerCase(),
    String(attempts),
    error ?? String(responseStatus ?? ""),
  ]);
  print(flags, nodes, [table(["When", "Event", "Status", "Attempts", "Last answer"], rows)]);
}

export async function remove(id: string, flags: JsonFlag): Promise<void> {
  const deleted = unwrap((await ask(DeleteWebhook, { id })).webhookDelete, "WebhookDeleted");
  print(flags, { id: deleted.id }, `Deleted the webhook ${deleted.id}.`);
}
