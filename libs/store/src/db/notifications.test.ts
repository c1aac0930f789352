import { once } from "node:events";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import pg from "pg";
import { expect, onTestFinished, test, vi } from "vitest";
import { embeddedDatabase } from "../../../../tools/testing/databases.ts";
import { listen, notify } from "./notifications.ts";

test("a listening connection that goes silent is replaced, and listeners hear of the gap", async () => {
  const { connection, drop } = await embeddedDatabase.open();
  const links = [];
  const proxy = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect(join(connection.host, ".s.PGSQL.5432"));
    near
      .on("error", () => {})
      .pipe(far.on("error", () => {}))
      .pipe(near);
    links.push(near, far);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const goSilent = () => links.map((socket) => socket.unpipe());
  const writer = new pg.Pool(connection);
  onTestFinished(async () => {
    for (const socket of links) socket.destroy();
    proxy.close();
    await writer.end().then(drop);
  });

  const { port } = proxy.address();
  const notifications = await listen({ ...connection, host: "127.0.0.1", port }, 200);
  const heard = [];
  notifications.on("topic", (subject) => heard.push(subject));

  goSilent();
  await vi.waitUntil(() => heard.includes(null), 30_000);
  await vi.waitFor(async () => {
    await notify(writer, "topic", "news");
    expect(heard).toContain("news");
  }, 30_000);

  goSilent();
  await notifications.close();
});
