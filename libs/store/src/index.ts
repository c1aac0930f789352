export type { Db } from "./db/db.ts";
export { type Notifications, notify } from "./db/notifications.ts";
export * from "./db/open-database.ts";
export * from "./db/storable.ts";
export * from "./scorecards/scorecard-entity.ts";
