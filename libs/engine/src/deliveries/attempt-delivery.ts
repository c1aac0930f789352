import { createHmac } from "node:crypto";
import { retryAfterMs } from "@scorecast/adapters";
import { NotMeasured } from "@scorecast/core";
import { type ClaimedDelivery, findWebhook, fixBody, saveAttempt } from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { type Destination, destinationOf } from "../webhooks/destination.ts";
import { type Answer, nextStep } from "./next-step.ts";
import { writeBody } from "./write-body.ts";

export const answerWithinMs = 10_000;

const unreadable: Answer = {
  responseStatus: null,
  error:
    "The webhook cannot be decrypted. Restore the SCORECAST_SECRET_KEY that it was made with, or create it again.",
};

/** Sends it once, and records what came of that. */
export async function attemptDelivery(
  engine: Engine,
  delivery: ClaimedDelivery,
  { site, signal }: { site: string | null; signal?: AbortSignal },
): Promise<void> {
  const { db } = engine;
  const webhook = await findWebhook(db, delivery.workspaceId, delivery.webhookId);
  if (!webhook) return;
  const body =
    delivery.body ??
    (await fixBody(db, delivery.id, await writeBody(engine, delivery, webhook.format, site)));
  if (body === undefined) return;
  const to = destinationOf(engine, webhook);
  const answer = to ? await post(engine, to, { id: delivery.id, body }, signal) : unreadable;
  await saveAttempt(db, delivery, nextStep(answer, delivery.waitedMs));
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
    const error = `The receiver answered ${status}. ${said}`.trim();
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
