import { setTimeout as sleep } from "node:timers/promises";
import type { Site } from "../../e2e/compatibility/site.ts";

export type Actions = ReturnType<typeof actionsOn>;

/** What a user does on a site. Each throws unless it works. */
export function actionsOn({ api, cli }: Site) {
  async function command(line: string) {
    const { code, stdout, stderr } = await cli(...line.split(" "), "--json");
    if (code !== 0) throw new Error(`scorecast ${line} exited with ${code}:\n${stderr}`);
    return JSON.parse(stdout);
  }
  async function mutate(field: string, selection = "") {
    const { result } = await api.query(
      `mutation { result: ${field} { ... on ScorecastProblem { message } ${selection} } }`,
    );
    if (result.message) throw new Error(`${field}: ${result.message}`);
    return result;
  }
  async function post(path: string, body: object) {
    const headers = { "content-type": "application/json" };
    await api.client.fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  }
  async function reach(status: string, id: string) {
    const scorecard = await api.client.wait(id);
    if (scorecard.status !== status) throw new Error(`${scorecard.name} is ${scorecard.status}.`);
    return id;
  }
  const run = async (status: string, input: object) =>
    reach(status, (await api.client.start({ dataset: "quiz", ...input })).id);

  async function until(
    query: string,
    isDone: (data: Awaited<ReturnType<typeof api.query>>) => boolean,
  ) {
    const signal = AbortSignal.timeout(60_000);
    while (!isDone(await api.query(query))) await sleep(100, null, { signal });
  }
  return { command, mutate, post, reach, run, until };
}
