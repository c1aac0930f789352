import type { ServerResponse } from "node:http";
import { renderGraphiQL } from "@graphql-yoga/render-graphiql";
import { contentPolicy, sendPage } from "./page.ts";

// One file with everything in it. It holds no data: its queries need the cookie or a key.
const html = renderGraphiQL({
  title: "Scorecast API",
  endpoint: "/graphql",
  credentials: "same-origin",
  defaultQuery: `# Sign in to the web app first, or add the header {"authorization": "Bearer <key>"} below.
{
  scorecards(first: 5) {
    nodes { name status verdicts { passRate } }
  }
}
`,
});
const policy = `${contentPolicy(html)}; worker-src blob:; font-src data:`;

export function serveGraphiQL(response: ServerResponse): void {
  sendPage(response, 200, html, policy);
}
