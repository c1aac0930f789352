/**
 * A generator's `return` waits behind a pending `next`, which for a quiet feed is for ever.
 * This aborts the signal that it waits on first.
 */
export function closable<T>(
  generate: (closed: AbortSignal) => AsyncGenerator<T, void>,
): AsyncIterableIterator<T> {
  const closed = new AbortController();
  const generator = generate(closed.signal);
  return {
    next: () => generator.next(),
    return() {
      closed.abort();
      return generator.return();
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}
