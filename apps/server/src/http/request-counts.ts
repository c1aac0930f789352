import type { ServerResponse } from "node:http";
import type { Logger } from "@scorecast/engine";

export interface RequestCount {
  labels: { route: string; status: number };
  requests: number;
  seconds: number;
}

/** Plain numbers, so that the metrics library loads only when somebody asks for them. */
export class RequestCounts extends Map<string, RequestCount> {
  constructor(private readonly log: Logger) {
    super();
  }

  track(route: string, response: ServerResponse): void {
    const started = performance.now();
    response.once("close", () => {
      const labels = { route, status: response.statusCode };
      const key = `${route} ${labels.status}`;
      const count = this.get(key) ?? { labels, requests: 0, seconds: 0 };
      count.requests += 1;
      const ms = performance.now() - started;
      count.seconds += ms / 1000;
      this.set(key, count);
      // Not the address, which may hold a token.
      this.log.debug({ method: response.req.method, ...labels, ms: Math.round(ms) }, "Request");
    });
  }
}
