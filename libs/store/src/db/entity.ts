import {
  defineEntity,
  type EntitySchema,
  type InferEntity,
  type InferEntityFromProperties,
  raw,
} from "@mikro-orm/core";
import { storableJson } from "./storable.ts";

export { p } from "@mikro-orm/core";

/** Postgres answers null, never undefined, for a column with no value. */
type AsRead<Entity> = { [K in keyof Entity]: Exclude<Entity[K], undefined> };

export type RowOf<Schema> = InferEntity<Schema>;

/** A table as an entity, whose row type follows from its columns. */
export function entity<Columns extends Record<string, unknown>>(
  tableName: string,
  columns: Columns,
) {
  const schema: unknown = defineEntity({ name: tableName, tableName, properties: columns });
  return schema as EntitySchema<AsRead<InferEntityFromProperties<Columns>>>;
}

/** For writing users' JSON. MikroORM would walk into it, and read keys such as `__entity`. */
export const asJson = <T>(value: T): T =>
  value === null ? value : raw("?", [storableJson(value)]);
