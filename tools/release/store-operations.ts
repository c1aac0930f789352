import { agentSpans, exportOf } from "../../e2e/traces/spans.ts";
import { startReceiver } from "../testing/webhook-receiver.ts";
import type { Actions } from "./actions.ts";

export const failingTraceId = "cd".repeat(16);

/** A monitor that is left started, and has scored one passing trace and one failing. Years of silence raise no alert. */
export async function storeMonitor({ mutate, post, until }: Actions): Promise<void> {
  await mutate(`monitorRegister(input: { id: "desk", filter: { service: "shop" }, settleSec: 1,
    judges: ["quality@1.1.0"], graders: [{ id: "steps", config: { max: 3 } }],
    budgetUsdPerDay: 1, alert: { minPassRate: 0.9, noTrafficSec: 0 } })`);
  await mutate('monitorStart(ref: "desk")');
  const attributes = { "user.id": "u1", "session.id": "v1" };
  const spans = [
    ...agentSpans("ef".repeat(16), "What is 1 + 1?", "2", { second: 1 }),
    ...agentSpans(failingTraceId, "What is 3 + 4?", "8", { second: 2, attributes }),
  ];
  await post("/v1/traces", exportOf(spans, { "service.name": "shop", "service.version": "2" }));
  await until(
    '{ monitor(id: "desk") { totals { scored } } }',
    (d) => d.monitor.totals.scored === 2,
  );
}

/** Members, and a webhook with one delivery. */
export async function storeTeam({ mutate, until }: Actions): Promise<void> {
  await mutate('memberSet(kind: EMAIL, name: "admin@example.com", role: ADMIN)');
  await mutate('memberSet(kind: GROUP, name: "support", role: VIEWER)');

  const receiver = await startReceiver();
  try {
    // No replay may cause this event, as the receiver is gone by then.
    const { webhook } = await mutate(
      `webhookCreate(url: "${receiver.url}", events: ["monitor.alert"])`,
      "... on WebhookCreated { webhook { id } }",
    );
    await mutate(`webhookTest(id: "${webhook.id}")`);
    await until("{ webhooks { pending } }", ({ webhooks }) => webhooks[0].pending === 0);
  } finally {
    await receiver.down();
  }
}
