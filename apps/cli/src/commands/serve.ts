import { join } from "node:path";
import { countOf } from "@scorecast/core";
import type { WorkerOptions } from "@scorecast/server";
import { connect, signInLink } from "../session.ts";
import { interruption, untilAborted } from "../terminal/interruption.ts";
import { note } from "../terminal/output.ts";

interface ServeFlags extends WorkerOptions {
  port: number;
  host: string;
  shared?: boolean;
  worker: boolean;
}

export async function serve({ port, host, shared, worker, ...workerOptions }: ServeFlags) {
  const { readSettings, startScorecast } = await import("@scorecast/server");
  const settings = readSettings(process.env, { shared, host });
  const signal = interruption();
  const { url, adminKey, linkBase, close } = await startScorecast(settings, {
    http: { host, port, serving: true },
    worker: worker ? workerOptions : undefined,
    notice: note,
  });
  try {
    const link = await signInLink({ client: connect(url, adminKey), linkBase }, "/");
    note(`Serving ${url} in ${settings.mode} mode, until Ctrl-C.\nSign in: ${link}`);
    if (!process.env.SCORECAST_ADMIN_KEY)
      note(`The operator's key is in ${join(settings.dataDir, "admin-key")}`);
    await untilAborted(signal);
  } finally {
    await close();
  }
}

export async function worker({ shared, ...options }: WorkerOptions & { shared?: boolean }) {
  const { readSettings, startScorecast } = await import("@scorecast/server");
  const settings = readSettings(process.env, { shared });
  const signal = interruption();
  const { close } = await startScorecast(settings, { worker: options, notice: note });
  note(
    `Working on the runtime "${options.runtime}" with ${countOf(options.slots, "slot")}, until Ctrl-C.`,
  );
  await untilAborted(signal);
  await close();
}
