import {
  type ClaimedDelivery,
  findScorecard,
  type StoredEvent,
  type WebhookFormat,
} from "@scorecast/store";
import type { Engine } from "../engine.ts";
import { gateOf } from "../scorecards/gate.ts";

export async function writeBody(
  engine: Engine,
  { workspaceId, event, createdAt }: ClaimedDelivery,
  format: WebhookFormat,
): Promise<string> {
  const { type, text, path, data } =
    event.type === "scorecard.finished" ? await withGate(engine, workspaceId, event) : event;
  const site = engine.config.linkBase();
  const url = site && site + path;
  if (format === "SLACK") return JSON.stringify(slackMessage(text, url));
  return JSON.stringify({
    type,
    timestamp: createdAt,
    data: { ...data, workspace: workspaceId, summary: text, url },
  });
}

/** A gate is decided after the run's last commit, so the event could not hold it yet. */
async function withGate(
  engine: Engine,
  workspaceId: string,
  event: StoredEvent,
): Promise<StoredEvent> {
  const { gated, ...data } = event.data as { id: string; gated: boolean };
  if (!gated) return { ...event, data: { ...data, gate: null } };
  const scorecard = await findScorecard(engine.db, workspaceId, data.id);
  const { passed = null, checks = [] } = (scorecard && (await gateOf(engine, scorecard))) ?? {};
  const failures = checks.filter((check) => !check.passed).map(({ message }) => message);
  const said =
    passed === null
      ? "Its gate is unknown, because the scorecard has been deleted."
      : [`Its gate ${passed ? "passed" : "failed"}.`, ...failures].join(" ");
  return {
    ...event,
    text: event.text.replace("\n", () => ` ${said}\n`),
    data: { ...data, gate: { passed, checks } },
  };
}

const slackEscapes: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** Escaped, so that a name such as `<!channel>` calls nobody and makes no link. */
function slackMessage(text: string, url: string | null) {
  const escaped = (raw: string) => raw.replace(/[&<>]/g, (sign) => slackEscapes[sign] ?? sign);
  const link = url ? `\n<${escaped(url)}|Open in Scorecast>` : "";
  return { text: escaped(text) + link };
}
