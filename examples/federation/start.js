// Serves Scorecast and the release service as one graph, until Ctrl-C.
import { startGateway } from "./gateway.js";
import { startReleases } from "./releases.js";

function refuse(...reasons) {
  const remedy =
    'Set SCORECAST_URL to a running "scorecast serve", SCORECAST_API_KEY to one of its keys, and PORT to a free port.';
  console.error([...reasons, remedy].join("\n"));
  process.exit(2);
}

const { SCORECAST_URL: server, SCORECAST_API_KEY: apiKey, PORT: port = "4100" } = process.env;
if (!server || !apiKey) refuse();

try {
  const scorecastUrl = new URL("/graphql", server).href;
  const subgraphs = { scorecast: scorecastUrl, releases: await startReleases({ scorecastUrl }) };
  const url = await startGateway({ subgraphs, apiKey, port: Number(port) });
  console.log(`The gateway is at ${url}`);
} catch (error) {
  const reasons = (error.errors ?? [error.cause ?? error]).map(({ message }) => message);
  refuse(`The gateway did not start: ${reasons.join(" ")}`);
}

// The gateway's runtime listens for these too, so they would no longer end the process.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit());
