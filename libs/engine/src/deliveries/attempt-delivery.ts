import { createHmac } from "node:crypto";
import { retryAfterMs } from "@scorecast/adapters";
import { NotMeasured } from "@scorecast/core";
import {
  type ClaimedDelivery,
  deleteDeliveriesBefore,
  findWebhook,
  fixBody,
  isTransient,
  saveAttempt,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { type Destination, destinationOf } from "../webhooks/destination.ts";
import { type Answer, nextStep } from "./next-step.ts";
import { writeBody } from "./write-body.ts";

export const answerWithinMs = 10_000;
const logMs = 30 * 24 * 3_600_000;

const unreadable: Answer = {
  responseStatus: null,
  error:
    "The webhook cannot be decrypted. Restore the SCORECAST_SECRET_KEY that it was made with, or create it again.",
};

/** Sends it once, and records what came of that. */
export async function attemptDelivery(
  engine: Engine,
  delivery: ClaimedDelivery,
  signal?: AbortSignal,
): Promise<void> {
  // A fault of ours counts as an attempt too, or its event would hold the others back for ever.
  const answer = await send(engine, delivery, signal).catch((err: unknown) => {
    if (isTransient(err)) throw err;
    engine.config.log.error({ err, delivery: delivery.id }, "A webhook's event could not be sent");
    return { responseStatus: null, error: "Scorecast could not send it. Its log has the cause." };
  });
  if (answer) await saveAttempt(engine.db, delivery, nextStep(answer, delivery.waitedMs));
}

/** Null if the webhook has been deleted. */
async function send(
  engine: Engine,
  delivery: ClaimedDelivery,
  signal: AbortSignal | undefined,
): Promise<Answer | null> {
  const { db } = engine;
  const webhook = await findWebhook(db, delivery.workspaceId, delivery.webhookId);
  if (!webhook) return null;
  if (delivery.attempts === 1)
    await deleteDeliveriesBefore(db, webhook, new Date(Date.now() - logMs));
  const body =
    delivery.body ??
    (await fixBody(db, delivery.id, await writeBody(engine, delivery, webhook.format)));
  if (body === undefined) return null;
  const to = destinationOf(engine, webhook);
  return to ? post(engine, to, { id: delivery.id, body }, signal) : unreadable;
}

async function post(
  { outbound }: Engine,
  { url, secret }: Destination,
  { id, body }: { id: string; body: string },
  signal: AbortSignal | undefined,
): Promise<Answer> {
  try {
    const { status, headers, text } = await outbound.request({
      url,
      body,
      headers: { "content-type": "application/json", ...signed(secret, id, body) },
      timeoutMs: answerWithinMs,
      maxBytes: 1024 * 1024,
      signal,
    });
    if (status >= 200 && status < 300) return { responseStatus: status, error: null };
    const said =
      status >= 300 && status < 400
        ? "Redirects are not followed. Create the webhook with the final address."
        : text.trim().slice(0, 300);
    const error = `The receiver answered ${status}${said ? `: ${said}` : "."}`;
    return { responseStatus: status, error, askedMs: retryAfterMs(headers) };
  } catch (error) {
    if (signal?.aborted) return { responseStatus: null, error: "Scorecast stopped meanwhile." };
    if (!(error instanceof NotMeasured)) throw error;
    const late = `The receiver did not answer within ${answerWithinMs / 1000} s.`;
    return { responseStatus: null, error: error.code === "TIMEOUT" ? late : error.message };
  }
}

/** By the Standard Webhooks specification, version 1. */
function signed(secret: string, id: string, body: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice("whsec_".length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
}
