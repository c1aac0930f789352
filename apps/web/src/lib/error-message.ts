import { ClientError, type Issue } from "@scorecast/client";
import { CombinedError } from "urql";
import { inPageWords, placeOf } from "./page-words.ts";

export const unreachable =
  "The server cannot be reached. Check that it is running, then try again.";

/** GraphQL checks the types of variables itself, and words that for programmers. */
function ofVariable(message: string): Issue | undefined {
  const [, name] = /^Variable "\$(\w+)"/.exec(message) ?? [];
  if (!name) return undefined;
  const path = / at "\w+(?:\[\d+])?\.([^"]+)"/.exec(message)?.[1] ?? name;
  if (message.includes("non 32-bit")) return { path, message: "This number is too large." };
  if (message.includes("non-integer")) return { path, message: "Give a whole number." };
  return { path, message: "This is empty, or of the wrong kind." };
}

function read(error: Error): Pick<ClientError, "kind" | "issues"> {
  const whole = (message: string) => [{ path: "", message }];
  if (error instanceof ClientError && error.issues.length > 0) return error;
  if (!(error instanceof CombinedError)) {
    const kind = error instanceof ClientError ? error.kind : "RequestFailed";
    return { kind, issues: whole(error.message) };
  }
  const issues = error.graphQLErrors.flatMap(
    ({ message, extensions }) =>
      (extensions.issues as Issue[] | undefined) ?? ofVariable(message) ?? whole(message),
  );
  if (issues.length > 0)
    return { kind: String(error.graphQLErrors[0]?.extensions.kind ?? "InvalidSpec"), issues };
  const status: unknown = error.response?.status;
  const message = status ? `The server answered with status ${status}. Try again.` : unreachable;
  return { kind: "Unreachable", issues: whole(message) };
}

/** Any failure, in the page's words. The paths of its issues start at the mutation's input. */
export function refusalOf(error: Error): ClientError {
  const { kind, issues } = read(error);
  const worded = issues.map(({ path, message }) => ({
    path: path.replace(/^runs\[0]\.?/, ""),
    message: inPageWords(message),
  }));
  return new ClientError(kind, describeIssues(worded), worded, { cause: error.cause });
}

export const errorMessage = (error: Error) => refusalOf(error).message;

/**
 * For issues that no field shows. One that names its subject needs no place before it, unless that
 * is a place in a file, such as `labels.csv, line 3`.
 */
export function describeIssues(issues: readonly Issue[]): string {
  const lines = issues.map(({ path, message }) =>
    /^(id|ref)?$/.test(path) || (/^(The|There) /.test(message) && !path.includes(" "))
      ? message
      : `${placeOf(path)}: ${message}`,
  );
  return [...new Set(lines)].join("\n");
}

/** Whether a path such as `criteria[0].id` is `field` or lies inside it. */
export const isWithin = (path: string, field: string) =>
  path === field || path.startsWith(`${field}.`) || path.startsWith(`${field}[`);

/** The messages about one field, or about anything within it. */
export function issueAt(issues: readonly Issue[] | undefined, field: string): string | undefined {
  const own = issues?.filter(({ path }) => isWithin(path, field)).map(({ message }) => message);
  return [...new Set(own)].join(" ") || undefined;
}
