import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { freePort } from "./free-port.ts";

export interface Received {
  path: string;
  headers: Record<string, string>;
  body: string;
  /** What it was answered with. */
  status: number;
}

type Answer = (request: Omit<Received, "status">) => number | Promise<number>;

/** A receiver of webhooks on loopback. A shared server needs its `host` in SCORECAST_ALLOW_HOSTS. */
export async function startReceiver() {
  const server = createServer(async (request, response) => {
    const headers = request.headers as Record<string, string>;
    const received = { path: request.url ?? "", headers, body: await text(request) };
    const status = await receiver.answer(received);
    receiver.requests.push({ ...received, status });
    response.writeHead(status, { location: "/elsewhere" }).end(status < 300 ? "ok" : "not now");
  });
  const port = await freePort();
  const up = () => once(server.listen(port, "127.0.0.1"), "listening");
  await up();

  const receiver = {
    port,
    host: `127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}/hook`,
    requests: [] as Received[],
    answer: (() => 200) as Answer,
    /** The bodies that it took, once for each id. It throws unless the library verifies them all. */
    events(secret: string) {
      const taken = receiver.requests.filter(({ status }) => status < 300);
      const verified = taken.map(({ body, headers }) => {
        new Webhook(secret).verify(body, headers);
        return [headers["webhook-id"], JSON.parse(body)] as const;
      });
      return [...new Map(verified).values()];
    },
    /** Refuses connections, until `up`. */
    async down() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
    up,
  };
  return receiver;
}
