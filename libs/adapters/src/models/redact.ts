/** Shorter values are placeholders for servers that check no key, and occur in ordinary text. */
const shortestSecret = 7;

/** Hides secrets in text that came from outside, which may echo them plainly, in JSON or in a URL. */
export function redact(text: string, secrets: readonly string[]): string {
  return secrets
    .flatMap((secret) => [secret, secret.replace(/^(Bearer|Basic) +/i, "")])
    .filter((secret) => secret.length >= shortestSecret)
    .flatMap((secret) => [secret, secret.replaceAll("/", "\\/"), encodeURIComponent(secret)])
    .reduce((hidden, secret) => hidden.replaceAll(secret, "[redacted]"), text);
}
