import {
  describeEnd,
  exactJson,
  folderPathParts,
  harnessJson,
  isUrlTarget,
  limits,
  NotMeasured,
  protocols,
  renderHarnessTemplate,
} from "@scorecast/core";
import { inMiB } from "../sandbox/caps.ts";
import { explained } from "../sandbox/case-workbench.ts";
import { changedFiles, fingerprints } from "../sandbox/changed-files.ts";
import { fileInside, readRegularFile } from "../sandbox/folder.ts";
import {
  type Attempt,
  HarnessFault,
  type HarnessOf,
  type HarnessResponse,
  PassingFault,
  readSecret,
} from "./attempt.ts";
import { callService, renderUrl } from "./http-harness.ts";

/** EX_TEMPFAIL of sysexits.h. */
const tryAgainCode = 75;

export async function runCommandHarness(
  harness: HarnessOf<"command">,
  attempt: Attempt,
): Promise<HarnessResponse> {
  const { values, workbench, timeoutSec, control } = attempt;
  const { mode, allowNetwork } = workbench.launcher.options;
  const personal = mode === "personal";
  if (!personal && harness.network && !allowNetwork) {
    const reason = "The harness asks for the network. Run it on a worker that has --allow-network.";
    throw new NotMeasured("SANDBOX_UNAVAILABLE", reason);
  }
  if (!personal && harness.delivery === "egress" && !harness.network) {
    const reason = 'In the sandbox, the delivery "egress" needs network: true. Or use "sentinel".';
    throw new NotMeasured("HARNESS_FAILED", reason);
  }

  const launch = {
    command: harness.command.map((arg) => renderHarnessTemplate(arg, values)),
    env: await environmentOf(harness, attempt),
    stdin: `${exactJson(harnessJson(values))}\n`,
    network: harness.network,
    timeoutSec,
    signal: control.signal,
  };
  const place = personal ? workbench.launcher.asUser : await workbench.confined();
  const beside = workbench.hasRepo ? undefined : workbench.dir;
  const folder = beside ?? (await workbench.folder());

  const run = async (): Promise<HarnessResponse> => {
    const before = workbench.hasRepo ? await fingerprints(folder) : undefined;
    const started = performance.now();
    const result = await (beside
      ? place.run({ ...launch, folder })
      : workbench.runInFolder(place, launch));
    const response = { text: result.stdout, durationMs: performance.now() - started };
    if (result.exitCode === tryAgainCode)
      throw new PassingFault(describeEnd("The harness", result));
    if (result.exitCode !== 0) {
      const code = result.stopped?.cap === "time" ? "TIMEOUT" : "HARNESS_FAILED";
      throw new HarnessFault(describeEnd("The harness", result), response, code);
    }
    if (!before) return response;
    const changes = await explained(() => changedFiles(folder, before)).catch((error: Error) => {
      throw new HarnessFault(error.message, response);
    });
    return { ...response, changes };
  };

  const { target } = harness;
  if (target === undefined) return explained(run);
  if (!isUrlTarget(target))
    return explained(() => withTargetFile(folder, renderHarnessTemplate(target, values), run));
  const response = await explained(run);
  return {
    ...response,
    fetched: (await callService({ url: renderUrl(target, attempt) }, attempt)).text,
  };
}

async function environmentOf(harness: HarnessOf<"command">, attempt: Attempt) {
  const { values, workbench, hidden } = attempt;
  const env: Record<string, string> = {};
  for (const [name, template] of Object.entries(harness.env ?? {}))
    env[name] = renderHarnessTemplate(template, values);
  for (const name of harness.secrets ?? []) env[name] = await readSecret(attempt, name, null);
  if (values.egressUrl) env.SCORECAST_EGRESS_URL = values.egressUrl;
  // Providers' keys in the user's environment are as secret as stored ones.
  const inherited = workbench.launcher.options.env;
  hidden.push(...Object.values(protocols).flatMap(({ secret }) => inherited[secret] || []));
  return env;
}

const turns = new Map<string, Promise<unknown>>();

/**
 * Runs a harness, and reads the file that it wrote. Cases that share that file take turns, and a
 * file left by an earlier case is never taken for this one's.
 */
function withTargetFile(
  folder: string,
  target: string,
  run: () => Promise<HarnessResponse>,
): Promise<HarnessResponse> {
  const key = `${folder}/${folderPathParts(target)?.join("/")}`;
  const turn = (turns.get(key) ?? Promise.resolve()).then(async () => {
    const before = (await fileInside(folder, target))?.stats;
    const response = await run();
    const file = await fileInside(folder, target);
    if (!file || (file.stats.mtimeMs === before?.mtimeMs && file.stats.ctimeMs === before.ctimeMs))
      throw new HarnessFault(
        `The harness did not write its target, the file "${target}".`,
        response,
      );
    if (file.stats.size > limits.observationBytes)
      throw new HarnessFault(
        `"${target}" is larger than ${inMiB(limits.observationBytes)}.`,
        response,
      );
    return { ...response, fetched: new TextDecoder().decode(await readRegularFile(file.path)) };
  });
  const done: Promise<unknown> = turn
    .catch(() => {})
    .then(() => turns.get(key) === done && turns.delete(key));
  turns.set(key, done);
  return turn;
}
