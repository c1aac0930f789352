const keptMs = 60_000;

/** Keeps the last few values that were costly to read, each until a minute after its last use. */
export class Recent<Value> {
  readonly #kept = new Map<string, { value: Promise<Value>; timer: NodeJS.Timeout }>();

  constructor(private readonly most: number) {}

  /** `make` is given what was kept, if anything, and may answer with just that. */
  update(key: string, make: (kept?: Promise<Value>) => Promise<Value>): Promise<Value> {
    const value = make(this.#kept.get(key)?.value);
    this.#forget(key);
    this.#kept.set(key, { value, timer: setTimeout(() => this.#forget(key), keptMs).unref() });
    for (const oldest of [...this.#kept.keys()].slice(0, -this.most)) this.#forget(oldest);
    value.catch(() => this.#forget(key));
    return value;
  }

  get(key: string, read: () => Promise<Value>): Promise<Value> {
    return this.update(key, (kept) => kept ?? read());
  }

  #forget(key: string): void {
    clearTimeout(this.#kept.get(key)?.timer);
    this.#kept.delete(key);
  }
}
