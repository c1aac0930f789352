import { InvalidSpec, limits } from "@scorecast/core";
import type { z } from "zod";

export interface PageRequest {
  first?: number | null | undefined;
  after?: string | null | undefined;
}

export interface PageInfo {
  hasNextPage: boolean;
  hasPreviousPage: boolean;
  startCursor: string | null;
  endCursor: string | null;
}

export interface Page<Row> {
  nodes: Row[];
  pageInfo: PageInfo;
}

/** Told the size of what a page's rows hold before that is read. It may wait, or refuse. */
export interface Budget {
  reserve(bytes: number): Promise<void>;
}

export interface Keyset<Row, Key> {
  /** What a cursor holds. It has been through JSON, and through the client. */
  key: z.ZodType<Key>;
  keyOf(row: Row, index: number): unknown;
  fetch(page: { limit: number; after: Key | undefined }): Promise<Row[]>;
}

export function pageSize(first: number | null | undefined): number {
  const size = first ?? limits.usualPageRows;
  if (Number.isInteger(size) && size >= 0 && size <= limits.pageRows) return size;
  throw InvalidSpec.at(
    "first",
    `A page holds 0 to ${limits.pageRows} rows. Read more with "after".`,
  );
}

export async function paginate<Row, Key>(
  { first, after }: PageRequest,
  { key, keyOf, fetch }: Keyset<Row, Key>,
): Promise<Page<Row>> {
  const size = pageSize(first);
  const rows = await fetch({ limit: size + 1, after: after ? readCursor(after, key) : undefined });
  const nodes = rows.slice(0, size);
  const cursorAt = (index: number) => {
    const row = nodes[index];
    return row === undefined ? null : cursorOf(keyOf(row, index));
  };
  return {
    nodes,
    pageInfo: {
      hasNextPage: rows.length > size,
      hasPreviousPage: Boolean(after),
      startCursor: cursorAt(0),
      endCursor: cursorAt(nodes.length - 1),
    },
  };
}

export const cursorOf = (key: unknown) => Buffer.from(JSON.stringify(key)).toString("base64url");

function readCursor<Key>(cursor: string, key: z.ZodType<Key>): Key {
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw InvalidSpec.at("after", "This is no cursor of this list. Pass an endCursor as it came.");
  }
}
