import type { Api } from "./api.ts";

/** Registers a bundle, and starts each of its monitors. */
export async function startMonitors(
  api: Api,
  bundle: { monitors: { id: string }[]; [kind: string]: unknown },
) {
  const problem = "... on ScorecastProblem { message }";
  const refused = ({ message }: { message?: string }) => {
    if (message) throw new Error(message);
  };
  const apply = `mutation ($bundle: JSON!) { bundleApply(bundle: $bundle) { ${problem} } }`;
  refused((await api.query(apply, { bundle })).bundleApply);
  for (const { id: ref } of bundle.monitors) {
    const start = `mutation ($ref: String!) { monitorStart(ref: $ref) { ${problem} } }`;
    refused((await api.query(start, { ref })).monitorStart);
  }
}

/** Sends an OTLP/JSON export. Throws unless it was stored. */
export async function sendTraces(api: Api, request: object): Promise<void> {
  const response = await api.fetch("/v1/traces", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${response.status}: ${text}`);
}
