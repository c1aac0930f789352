import { once } from "node:events";
import { createReadStream } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import type { Api } from "../../e2e/support/api.ts";
import type { TempFolder } from "../../e2e/support/temp-folder.ts";
import { judgeBundle, writeWorkload } from "./workload.ts";

/** Starts a run of the workload on a server, and gives the scorecard's id. */
export async function startWorkload(
  api: Api,
  folder: TempFolder,
  baseUrl: string,
  delays: number[],
  run: object,
): Promise<string> {
  await writeWorkload(folder, baseUrl, delays);
  const sending = request(`${api.url}/api/uploads?filename=cases.jsonl&as=both`, {
    method: "POST",
    headers: { authorization: `Bearer ${api.key}` },
  });
  createReadStream(join(folder.path, "cases.jsonl")).pipe(sending);
  const upload = (await json((await once(sending, "response"))[0])) as { id: string };

  const { evalStart } = await api.query(
    `mutation ($bundle: JSON!, $run: ScorecardStartInput!) {
      evalStart(bundle: $bundle, runs: [$run]) {
        ... on EvalStarted { scorecards { id } }
        ... on ScorecastProblem { message }
      }
    }`,
    {
      bundle: { datasets: [{ id: "bench", upload: upload.id }], ...judgeBundle(baseUrl) },
      run: { dataset: "bench", outputsUpload: upload.id, judges: ["j"], cache: false, ...run },
    },
  );
  if (evalStart.message) throw new Error(evalStart.message);
  return evalStart.scorecards[0].id;
}

export async function finished(api: Api, id: string): Promise<void> {
  const query = "subscription ($id: ID!) { scorecardUpdates(id: $id) { scorecard { status } } }";
  let status: string | undefined;
  for await (const { data } of api.events(query, { id }))
    status = data?.scorecardUpdates.scorecard.status ?? status;
  if (status !== "COMPLETED") throw new Error(`The run ended as ${status}.`);
}
