/** Calls that wait say so twice a second, so this much silence means that none does. */
const silenceMs = 1600;

/** What a run's calls are waiting for. Of several reasons it keeps one, so that the page is steady. */
export class WaitNotice {
  reason: string | undefined;
  #outageSince: number | undefined;
  #expiry: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: (reason: string | undefined) => void) {}

  /** How long the provider has been down. Undefined while it is up. */
  get outageMs(): number | undefined {
    return this.#outageSince && performance.now() - this.#outageSince;
  }

  report(reason: string, isOutage: boolean): void {
    if (this.reason === undefined || (isOutage && !this.#outageSince)) this.#set(reason, isOutage);
    if (reason !== this.reason) return;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.#set(undefined, false), silenceMs).unref();
  }

  #set(reason: string | undefined, isOutage: boolean): void {
    this.reason = reason;
    this.#outageSince = isOutage ? performance.now() : undefined;
    this.onChange(reason);
  }
}
