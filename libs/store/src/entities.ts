import type { EntitySchema } from "@mikro-orm/core";
import {
  apiKeyEntity,
  auditEntryEntity,
  memberEntity,
  personEntity,
  secretEntity,
  sessionEntity,
  workspaceEntity,
} from "./access/index.ts";
import { protectionEntity } from "./decisions/tag-protections.ts";
import { labelChangeEntity } from "./labels/label-changes.ts";
import { runtimeEntity, workerEntity } from "./queue/workers.ts";
import { tagChangeEntity, tagEntity } from "./registry/version-tags.ts";
import { versionEntity } from "./registry/versions.ts";
import { egressSlotEntity } from "./scorecards/egress-slots.ts";
import { scorecardEntity } from "./scorecards/scorecard-entity.ts";
import { uploadEntity } from "./uploads/uploads.ts";
import { deliveryEntity, webhookEntity } from "./webhooks/index.ts";

/** Tables that are read and written in bulk, such as cases and results, have no entity. */
export const entities: EntitySchema[] = [
  workspaceEntity,
  personEntity,
  memberEntity,
  apiKeyEntity,
  sessionEntity,
  secretEntity,
  auditEntryEntity,
  uploadEntity,
  versionEntity,
  tagEntity,
  tagChangeEntity,
  protectionEntity,
  labelChangeEntity,
  scorecardEntity,
  egressSlotEntity,
  runtimeEntity,
  workerEntity,
  webhookEntity,
  deliveryEntity,
];
