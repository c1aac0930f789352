import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import { defaultSlots } from "../flag-values.ts";
import { withSession } from "../session.ts";
import { interruption, untilAborted } from "../terminal/interruption.ts";
import { note } from "../terminal/output.ts";

/** Passes messages between standard input and output and the server's `/mcp`. */
export async function mcp(): Promise<void> {
  const signal = interruption();
  await withSession(
    async ({ client, apiKey, addWorker }) => {
      await addWorker(defaultSlots);
      const server = new StreamableHTTPClientTransport(new URL(`${client.url}/mcp`), {
        requestInit: { headers: { authorization: `Bearer ${apiKey}` } },
      });
      const host = new StdioServerTransport();
      const underWay = new Set<Promise<void>>();

      server.onmessage = (message) => void host.send(message);
      host.onerror = (error) => note(`Could not read a message: ${error.message}`);
      host.onmessage = (message) => {
        const sent = server
          .send(message)
          .catch(async (error: Error) => {
            // Without an answer, the host would wait for ever.
            if (!isJSONRPCRequest(message)) return note(error.message);
            const fault = { code: ErrorCode.InternalError, message: error.message };
            await host.send({ jsonrpc: "2.0", id: message.id, error: fault });
          })
          .finally(() => underWay.delete(sent));
        underWay.add(sent);
      };

      const ended = new Promise((resolve) => process.stdin.once("end", resolve));
      await server.start();
      await host.start();
      await Promise.race([ended, untilAborted(signal)]);
      await Promise.all(underWay);
      await Promise.all([host.close(), server.close()]);
    },
    { works: true },
  );
}
