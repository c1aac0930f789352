import type { WebhookRow } from "@scorecast/store";
import { decryptSecret, encryptSecret } from "../access/secret-cipher.ts";
import type { Engine } from "../engine.ts";

/** Both are stored encrypted: whoever knows the address of a Slack webhook can post to it. */
export interface Destination {
  url: string;
  /** `whsec_` and the key in base64. */
  secret: string;
}

type WebhookKey = Pick<WebhookRow, "workspaceId" | "id">;

const asSecret = ({ workspaceId, id }: WebhookKey) => ({ workspaceId, name: `webhook ${id}` });

export function sealDestination({ config }: Engine, key: WebhookKey, to: Destination): string {
  return encryptSecret(config.secretKey, asSecret(key), JSON.stringify(to));
}

/** Null if it was sealed with another key. */
export function destinationOf({ config }: Engine, webhook: WebhookRow): Destination | null {
  try {
    const { ciphertext } = webhook;
    return JSON.parse(decryptSecret(config.secretKey, { ...asSecret(webhook), ciphertext }));
  } catch {
    return null;
  }
}
