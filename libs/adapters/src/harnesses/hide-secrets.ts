import type { Observation } from "@scorecast/core";
import { redact } from "../models/redact.ts";

/** The observation without the secrets that a harness repeated. The same object if it holds none. */
export function hideSecrets(observation: Observation, secrets: readonly string[]): Observation {
  if (secrets.length === 0) return observation;
  const forms = secrets.flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)]);
  let found = false;
  const hide = (text: string) => {
    const hidden = redact(withoutCutSecret(text, secrets), forms);
    found ||= hidden !== text;
    return hidden;
  };
  const within = (value: unknown, key?: string): unknown => {
    if (typeof value === "string") return key === "base64" ? hideInBytes(value, hide) : hide(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => within(item));
    return Object.fromEntries(
      Object.entries(value).map(([name, item]) => [hide(name), within(item, name)]),
    );
  };
  const hidden = within(observation) as Observation;
  return found ? hidden : observation;
}

function hideInBytes(base64: string, hide: (text: string) => string): string {
  const bytes = Buffer.from(base64, "base64").toString("latin1");
  const hidden = hide(bytes);
  return hidden === bytes ? base64 : Buffer.from(hidden, "latin1").toString("base64");
}

/** A reason keeps only the end of a log, and that cut may fall inside a secret. */
function withoutCutSecret(text: string, secrets: readonly string[]): string {
  const start = text.indexOf("\n…") + 2;
  if (start < 2) return text;
  for (const secret of secrets)
    for (let cut = 1; cut <= secret.length - 7; cut++)
      if (text.startsWith(secret.slice(cut), start))
        return text.slice(0, start) + text.slice(start + secret.length - cut);
  return text;
}
