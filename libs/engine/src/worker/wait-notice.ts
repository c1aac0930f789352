/** Calls that wait say so twice a second, so this much silence means that none does. */
const silenceMs = 1600;

/** What a run's calls are waiting for. Of several reasons it keeps one, so that the page is steady. */
export class WaitNotice {
  reason: string | undefined;
  #isOutage = false;
  #expiry: NodeJS.Timeout | undefined;

  constructor(private readonly onChange: (reason: string | undefined) => void) {}

  report(reason: string, isOutage: boolean): void {
    if (this.reason === undefined || (isOutage && !this.#isOutage)) this.#set(reason, isOutage);
    if (reason !== this.reason) return;
    clearTimeout(this.#expiry);
    this.#expiry = setTimeout(() => this.#set(undefined, false), silenceMs).unref();
  }

  #set(reason: string | undefined, isOutage: boolean): void {
    this.reason = reason;
    this.#isOutage = isOutage;
    this.onChange(reason);
  }
}
