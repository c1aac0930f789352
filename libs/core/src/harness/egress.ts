/** One-time URLs to which a harness pushes its observation. */
export interface Egress {
  open(): Promise<{
    url: string;
    /** Resolves with the JSON that was POSTed to `url`. */
    take(signal: AbortSignal): Promise<unknown>;
    close(): Promise<void>;
  }>;
}
