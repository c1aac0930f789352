import { InvalidSpec, Problem } from "@scorecast/core";
import type { Logger } from "@scorecast/engine";
import { GraphQLError } from "graphql";
import { reportUnexpected } from "../report-unexpected.ts";

// One failed batch fails every field that waited for it, with the same error.
const logged = new WeakSet<object>();

/** What a client may see of an error. Anything unexpected is logged, and masked. */
export function showError(log: Logger, error: unknown): GraphQLError {
  let cause = error;
  while (cause instanceof GraphQLError && cause.originalError) cause = cause.originalError;
  if (error instanceof GraphQLError && cause instanceof GraphQLError) {
    // It quotes a body that is not JSON, which may hold a key. Yoga needs it present to answer 400.
    if (error.extensions.originalError) error.extensions.originalError = {};
    return error;
  }

  const place = error instanceof GraphQLError ? { nodes: error.nodes, path: error.path } : {};
  if (cause instanceof Problem) {
    const issues = cause instanceof InvalidSpec ? cause.issues : undefined;
    const extensions = { code: cause.kind, kind: cause.kind, issues };
    return new GraphQLError(cause.message, { ...place, extensions });
  }
  const message = reportUnexpected(logged.has(Object(cause)) ? undefined : log, cause, {
    path: place.path,
  });
  logged.add(Object(cause));
  return new GraphQLError(message, {
    ...place,
    extensions: { code: "Internal", unexpected: true },
  });
}
