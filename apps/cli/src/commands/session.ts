import { UsageError } from "../exit-codes.ts";
import { withSession } from "../session.ts";
import { interruption, untilAborted } from "../terminal/interruption.ts";

/**
 * A server and a worker for another program, which reads one line of JSON from it. It ends with
 * its standard input, so it does not outlive a program that is killed.
 */
export async function session({ slots }: { slots: number }): Promise<void> {
  if (process.env.SCORECAST_URL?.trim())
    throw new UsageError(
      "SCORECAST_URL is set, so there is a server already. Use it, or unset it.",
    );
  const signal = interruption();
  let ending = false;
  await withSession(
    async ({ client, apiKey, linkBase, addWorker }) => {
      await addWorker(slots);
      process.stdout.write(`${JSON.stringify({ url: client.url, apiKey, linkBase })}\n`);
      const inputEnded = new Promise((resolve) => process.stdin.on("end", resolve).resume());
      await Promise.race([inputEnded, untilAborted(signal)]);
      process.stdin.destroy();
      ending = true;
    },
    // It stays for others who use its database. The program need not wait for them too.
    { works: true, onNotice: () => ending && process.stdout.write("\n") },
  );
}
