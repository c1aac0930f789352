import type { EntitySchema } from "@mikro-orm/core";
import { scorecardEntity } from "./scorecards/scorecard-entity.ts";

export const entities: EntitySchema[] = [scorecardEntity];
