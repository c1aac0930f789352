import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text, "base64url");
}

/** Always the same for the same text. Services often insist that an id be a UUID. */
export function uuidOf(text: string): string {
  const hex = hash("sha256", text);
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
