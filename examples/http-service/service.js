// A made-up service that routes support tickets to a team: node service.js [port]
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const teams = {
  billing: /invoice|charged|refund/i,
  access: /password|sign in|locked/i,
  bugs: /crash|error|blank/i,
};

const server = createServer(async (request, response) => {
  const { ticket = "" } = await json(request).catch(() => ({}));
  const team = Object.keys(teams).find((name) => teams[name].test(ticket)) ?? "general";
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ routing: { team } }));
});

server.listen(Number(process.argv[2] ?? 8750), "127.0.0.1", () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
