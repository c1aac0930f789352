import { type Db, notify, queueDeliveries, type StoredEvent } from "@scorecast/store";

export const eventTypes = [
  "scorecard.finished",
  "scorecard.paused",
  "tag.moved",
  "monitor.alert",
  "monitor.recovered",
] as const;

export interface WorkspaceEvent extends StoredEvent {
  type: (typeof eventTypes)[number];
}

/** A delivery is due. */
export const outboxTopic = "outbox";

/** Call it in the transaction of the change, so that webhooks hear of it if and only if it happened. */
export async function emitEvent(tx: Db, workspaceId: string, event: WorkspaceEvent): Promise<void> {
  if (await queueDeliveries(tx, workspaceId, event)) await notify(tx, outboxTopic, "");
}
