import { randomBytes, randomUUID } from "node:crypto";
import { refusalOf } from "@scorecast/adapters";
import { EntryNotFound, InvalidSpec, InvalidState, limits } from "@scorecast/core";
import {
  findWebhook,
  findWebhooks,
  insertWebhook,
  removeWebhook,
  type WebhookFormat,
  type WebhookRow,
} from "@scorecast/store";
import { type Actor, requireRole } from "../access/actor.ts";
import { audit } from "../access/audit.ts";
import type { Engine } from "../engine.ts";
import { sealDestination } from "./destination.ts";
import { eventTypes } from "./emit-event.ts";

interface WebhookInput {
  url: string;
  format?: WebhookFormat | null | undefined;
  events?: readonly string[] | null | undefined;
}

export interface NewWebhook {
  webhook: WebhookRow;
  secret: string;
}

export async function createWebhook(
  engine: Engine,
  actor: Actor,
  input: WebhookInput,
): Promise<NewWebhook> {
  requireRole(actor, "admin");
  const url = readUrl(engine, input.url);
  const events = input.events ? readEvents(input.events) : null;
  if ((await listWebhooks(engine, actor)).length >= limits.webhooks) {
    throw new InvalidState(
      `A workspace has at most ${limits.webhooks} webhooks. Delete one first.`,
    );
  }
  const isSlack = url.hostname === "hooks.slack.com";
  const format = input.format ?? (isSlack ? "SLACK" : "STANDARD");
  const key = { workspaceId: actor.workspaceId, id: randomUUID() };
  const secret = `whsec_${randomBytes(32).toString("base64")}`;
  const webhook = {
    ...key,
    shownUrl:
      isSlack || format === "SLACK"
        ? `${url.origin}/…${url.pathname.slice(1).slice(-4)}`
        : `${url.origin}${url.pathname}${url.search && "?…"}`,
    ciphertext: sealDestination(engine, key, { url: url.href, secret }),
    format,
    events,
    createdBy: actor.name,
    createdAt: new Date(),
  };
  await engine.db.transaction(async (tx) => {
    await insertWebhook(tx, webhook);
    await audit(tx, actor, "webhook.created", targetOf(webhook), { format, events });
  });
  return { webhook, secret };
}

/** How the audit log names it. */
export const targetOf = ({ id, shownUrl }: WebhookRow) => ({ id, name: new URL(shownUrl).origin });

function readUrl({ config }: Engine, text: string): URL {
  const refuse = (message: string) => InvalidSpec.at("url", message);
  if (text.length > 2000) throw refuse("An address has at most 2,000 characters.");
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol))
    throw refuse("Give a whole address, such as https://example.com/hooks/scorecast.");
  if (url.username || url.password) {
    throw refuse(
      "A name and password in the address are not sent. Have the receiver check the signature, or put a token in the query.",
    );
  }
  const refusal = config.mode === "shared" && refusalOf(url, config.allowHosts);
  if (refusal) throw refuse(refusal);
  return url;
}

function readEvents(given: readonly string[]): string[] {
  const events = given.map((type) => type.trim());
  const unknown = events.findIndex((type) => !(eventTypes as readonly string[]).includes(type));
  if (events.length > 0 && unknown < 0) return eventTypes.filter((type) => events.includes(type));
  throw InvalidSpec.at(
    unknown < 0 ? "events" : `events[${unknown}]`,
    `Choose from ${eventTypes.join(", ")}. Leave the list out for all of them.`,
  );
}

export function listWebhooks({ db }: Engine, actor: Actor): Promise<WebhookRow[]> {
  requireRole(actor, "admin");
  return findWebhooks(db, actor.workspaceId);
}

export function getWebhook({ db }: Engine, actor: Actor, id: string): Promise<WebhookRow | null> {
  requireRole(actor, "admin");
  return findWebhook(db, actor.workspaceId, id);
}

export const noSuchWebhook = () =>
  new EntryNotFound(
    'This workspace has no webhook with that id. See "scorecast webhook list".',
    "id",
  );

export async function requireWebhook(
  engine: Engine,
  actor: Actor,
  id: string,
): Promise<WebhookRow> {
  const webhook = await getWebhook(engine, actor, id);
  if (!webhook) throw noSuchWebhook();
  return webhook;
}

/** With its log, and what still waits to be sent. */
export async function deleteWebhook(engine: Engine, actor: Actor, id: string): Promise<WebhookRow> {
  const webhook = await requireWebhook(engine, actor, id);
  await engine.db.transaction(async (tx) => {
    await removeWebhook(tx, webhook);
    await audit(tx, actor, "webhook.deleted", targetOf(webhook));
  });
  return webhook;
}
