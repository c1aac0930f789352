export interface Page<T> {
  nodes: T[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** Every node of a connection, a page at a time. */
export async function* pages<T>(
  read: (after: string | null) => Promise<Page<T>>,
  limit = Number.POSITIVE_INFINITY,
): AsyncGenerator<T> {
  let after: string | null = null;
  for (let left = limit; left > 0; ) {
    const { nodes, pageInfo }: Page<T> = await read(after);
    yield* nodes.slice(0, left);
    if (!pageInfo.hasNextPage) return;
    left -= nodes.length;
    after = pageInfo.endCursor;
  }
}
