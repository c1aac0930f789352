import type { Logger } from "@scorecast/engine";

/** Logs an error that is no fault of the request. Answers with what the client may be told. */
export function reportUnexpected(log: Logger | undefined, error: unknown, fields = {}): string {
  const { code = "", message = "" } = Object(error) as Partial<NodeJS.ErrnoException>;
  const known = knownFault(code, message);
  if (known) log?.error({ ...fields, cause: message }, known);
  else log?.error({ ...fields, err: error }, "Unexpected error");
  return known ?? "Something went wrong on the server. Its log has the cause.";
}

function knownFault(code: string, message: string): string | undefined {
  if (code === "53100" || code === "ENOSPC") return "The disk is full. Make room, then try again.";
  const lost =
    /^(57P0|ECONNRESET|ECONNREFUSED|EPIPE)/.test(code) ||
    /Connection terminated|not queryable/.test(message);
  return lost ? "The connection to the database was lost. Try again." : undefined;
}
