import { CombinedError } from "urql";

export const unreachable =
  "The server cannot be reached. Check that it is running, then try again.";

export function errorMessage(error: Error): string {
  if (!(error instanceof CombinedError)) return error.message;
  const messages = new Set(error.graphQLErrors.map(({ message }) => message));
  if (messages.size > 0) return [...messages].join("\n");
  const status: unknown = error.response?.status;
  return status ? `The server answered with status ${status}. Try again.` : unreachable;
}
