/**
 * Turns single reads into few queries. What is asked for in one turn of the event loop, or while a
 * query is under way, goes into the next. `load` answers in the order of its keys.
 */
export function batchReads<Key, Value>(
  load: (keys: Key[]) => Promise<Value[]>,
): (key: Key) => Promise<Value> {
  let next: { keys: Key[]; values: Promise<Value[]> } | undefined;
  let previous: Promise<unknown> = Promise.resolve();

  function gather() {
    const keys: Key[] = [];
    const values = previous
      .then(() => new Promise((resolve) => setImmediate(resolve)))
      .then(() => {
        next = undefined;
        return load(keys);
      });
    previous = values.then(
      () => {},
      () => {},
    );
    return { keys, values };
  }

  return (key) => {
    next ??= gather();
    const index = next.keys.push(key) - 1;
    return next.values.then((values) => values[index] as Value);
  };
}
