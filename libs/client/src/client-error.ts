export interface Issue {
  /** Reads like `judges[0].rubric`; empty means the whole input. */
  path: string;
  message: string;
}

/**
 * A request that failed. `kind` is the server's word for it (`InvalidSpec`, `Unauthenticated`, …),
 * `Unreachable` when no answer came, or `RequestFailed`.
 */
export class ClientError extends Error {
  override readonly name = "ClientError";

  constructor(
    readonly kind: string,
    message: string,
    readonly issues: readonly Issue[] = [],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

interface GraphQLFault {
  message: string;
  extensions?: Record<string, unknown> | undefined;
}

export function fromGraphQLErrors(errors: readonly GraphQLFault[]): ClientError {
  const { kind, code, issues } = errors[0]?.extensions ?? {};
  // UNAUTHENTICATED and Unauthenticated are one kind.
  const fromCode =
    typeof code === "string" && /^[A-Z_]+$/.test(code)
      ? code.toLowerCase().replace(/(?:^|_)(.)/g, (_, letter: string) => letter.toUpperCase())
      : code;
  return new ClientError(
    String(kind ?? fromCode ?? "RequestFailed"),
    [...new Set(errors.map(({ message }) => message))].join("\n"),
    Array.isArray(issues) ? issues : [],
  );
}
