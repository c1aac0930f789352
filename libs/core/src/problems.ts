/** One thing wrong with some input. `path` reads like `judges[0].rubric.id`; empty means the whole. */
export interface SpecIssue {
  path: string;
  message: string;
}

/** An expected failure, whose message is meant for the user. Any other error is a bug. */
export abstract class Problem extends Error {
  abstract readonly kind: string;
}

export class InvalidSpec extends Problem {
  readonly kind = "InvalidSpec";

  constructor(readonly issues: SpecIssue[]) {
    super(issues.map(({ path, message }) => (path ? `${path}: ${message}` : message)).join("\n"));
  }

  static at(path: string, message: string): InvalidSpec {
    return new InvalidSpec([{ path, message }]);
  }
}

export class EntryNotFound extends Problem {
  readonly kind = "EntryNotFound";

  constructor(
    message: string,
    /** Where the input named what is missing. */
    readonly path = "",
  ) {
    super(message);
  }
}

export class VersionConflict extends Problem {
  readonly kind = "VersionConflict";

  constructor(
    message: string,
    readonly path = "",
  ) {
    super(message);
  }
}

export class TagConflict extends Problem {
  readonly kind = "TagConflict";

  constructor(
    message: string,
    readonly currentVersion: string | null,
  ) {
    super(message);
  }
}

/** The request is well formed, but its target is in no state to take it. */
export class InvalidState extends Problem {
  readonly kind = "InvalidState";
}

export class Unauthenticated extends Problem {
  readonly kind = "Unauthenticated";
}

export class Forbidden extends Problem {
  readonly kind = "Forbidden";
}

export function formatPath(segments: readonly PropertyKey[]): string {
  return segments
    .map((segment, index) =>
      typeof segment === "number" ? `[${segment}]` : `${index ? "." : ""}${String(segment)}`,
    )
    .join("");
}
