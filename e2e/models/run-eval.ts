import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { withJson } from "../cli/project.ts";
import type { Api } from "../support/api.ts";
import { checkout } from "../support/cli.ts";
import { createInstallation } from "../support/installation.ts";

const repliesFolder = join(checkout, ".scorecast/real-replies");

const resultsQuery = `query($id: ID!) { scorecard(id: $id) { results(first: 500) { nodes {
  caseId task expected output trace verdict turns { user output }
  scores { metric status value pass label code reason detail { raw calls outputTokens } }
} } } }`;

/** Runs an eval file with the command, and keeps each reply beside its scores for people to read. */
export function evalRunner(secrets: Record<string, string> = {}) {
  let installation: Awaited<ReturnType<typeof createInstallation>>;
  let api: Api;
  beforeAll(async () => {
    installation = await createInstallation(undefined, secrets);
    ({ api } = await installation.serve());
  });
  afterAll(() => installation.close());

  return async (name: string, evalFile: object, files: Record<string, object> = {}) => {
    installation.folder.write({ "eval.json": evalFile, ...files });
    const env = { SCORECAST_URL: api.url, SCORECAST_API_KEY: api.key };
    const { json } = withJson(await installation.run(["run", "eval.json", "--json"], env));
    const results = (await api.query(resultsQuery, { id: json.id })).scorecard.results.nodes;
    mkdirSync(repliesFolder, { recursive: true });
    writeFileSync(join(repliesFolder, `${name}.json`), JSON.stringify(results, null, 2));
    return { scorecard: json, results };
  };
}
