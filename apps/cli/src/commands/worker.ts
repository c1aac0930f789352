import type { WorkerOptions } from "@scorecast/server";
import { plural } from "../report/words.ts";
import { interruption, untilAborted } from "../terminal/interruption.ts";
import { note } from "../terminal/output.ts";

export async function worker({ shared, ...options }: WorkerOptions & { shared?: boolean }) {
  const { readSettings, startScorecast } = await import("@scorecast/server");
  const settings = readSettings(process.env, { shared });
  const signal = interruption();
  const { close } = await startScorecast(settings, { worker: options, notice: note });
  note(
    `Working on the runtime "${options.runtime}" with ${plural(options.slots, "slot")}, until Ctrl-C.`,
  );
  await untilAborted(signal);
  await close();
}
