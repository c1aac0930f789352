import type { EntitySchema } from "@mikro-orm/core";
import { apiKeyEntity, secretEntity, sessionEntity, workspaceEntity } from "./access/index.ts";
import { versionEntity } from "./registry/versions.ts";
import { scorecardEntity } from "./scorecards/scorecard-entity.ts";
import { uploadEntity } from "./uploads/uploads.ts";

export const entities: EntitySchema[] = [
  workspaceEntity,
  apiKeyEntity,
  sessionEntity,
  secretEntity,
  uploadEntity,
  versionEntity,
  scorecardEntity,
];
