import type { IncomingMessage, ServerResponse } from "node:http";
import type { Actor, Engine } from "@scorecast/engine";

export interface Exchange {
  engine: Engine;
  actor: Actor;
  request: IncomingMessage;
  response: ServerResponse;
  /** From the path. */
  params: Record<string, string>;
  query: Record<string, string>;
}

export interface Route {
  /** Like `GET /judges/:id`, under `/api`. */
  pattern: string;
  handle(exchange: Exchange): Promise<void>;
}
