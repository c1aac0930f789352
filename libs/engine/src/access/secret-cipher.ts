import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { NotMeasured } from "@scorecast/core";
import type { SecretRow } from "@scorecast/store";

const algorithm = "aes-256-gcm";
const ivBytes = 12;
const authTagLength = 16;

type SecretKey = Pick<SecretRow, "workspaceId" | "name">;

/** A ciphertext that is copied to another workspace or name does not decrypt. */
const boundTo = ({ workspaceId, name }: SecretKey) =>
  Buffer.from(JSON.stringify([workspaceId, name]));

export function encryptSecret(key: Buffer, secret: SecretKey, value: string): string {
  const iv = randomBytes(ivBytes);
  const cipher = createCipheriv(algorithm, key, iv, { authTagLength }).setAAD(boundTo(secret));
  const encrypted = Buffer.concat([cipher.update(value, "utf8"), cipher.final()]);
  return Buffer.concat([iv, encrypted, cipher.getAuthTag()]).toString("base64");
}

export function decryptSecret(key: Buffer, secret: SecretKey & { ciphertext: string }): string {
  const bytes = Buffer.from(secret.ciphertext, "base64");
  try {
    const decipher = createDecipheriv(algorithm, key, bytes.subarray(0, ivBytes), { authTagLength })
      .setAAD(boundTo(secret))
      .setAuthTag(bytes.subarray(-authTagLength));
    const encrypted = bytes.subarray(ivBytes, -authTagLength);
    return Buffer.concat([decipher.update(encrypted), decipher.final()]).toString();
  } catch {
    throw new NotMeasured(
      "SECRET_UNREADABLE",
      `The secret ${secret.name} cannot be decrypted. Restore the SCORECAST_SECRET_KEY that it was stored with, or set it again with "scorecast secret set ${secret.name}".`,
    );
  }
}
