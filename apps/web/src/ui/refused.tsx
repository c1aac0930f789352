import type { ClientError } from "@scorecast/client";
import { createContext, type ReactNode, use, useEffect } from "react";
import { describeIssues, errorMessage, issueAt, isWithin } from "../lib/error-message.ts";
import { useNames } from "../lib/use-names.ts";

const Refusal = createContext<{
  error?: ClientError | null;
  fields?: string[];
  claim?: (field: string, present: boolean) => void;
}>({});

/** Inside it, a `Field` with a `name` shows its part of `error`, and an `ErrorNotice` the rest. */
export function Refused({ error, children }: { error: ClientError | null; children: ReactNode }) {
  const [fields, claim] = useNames();
  return <Refusal value={{ error, fields, claim }}>{children}</Refusal>;
}

export function useRefusalAt(field: string | undefined): string | undefined {
  const { error, claim } = use(Refusal);
  useEffect(() => {
    if (!field) return;
    claim?.(field, true);
    return () => claim?.(field, false);
  }, [field, claim]);
  return field && issueAt(error?.issues, field);
}

/** What there is to say of `failure` that no field says. */
export function useUnplacedMessage(failure: Error | null | undefined): string {
  const { error, fields = [] } = use(Refusal);
  if (!failure) return "";
  if (failure !== error) return errorMessage(failure);
  return describeIssues(
    error.issues.filter(({ path }) => !fields.some((field) => isWithin(path, field))),
  );
}
