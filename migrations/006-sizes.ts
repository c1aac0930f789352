import { Migration } from "@mikro-orm/migrations";

export default class Sizes extends Migration {
  override async up(): Promise<void> {
    // A reader looks at `bytes` to decide how many rows to take. Postgres knows only the compressed
    // size of JSON without reading it, and must parse a whole trace to find one number beside it.
    this.addSql(`
      alter table cases add bytes integer generated always as (octet_length(data::text)) stored;

      alter table observations
        add bytes integer generated always as (
          octet_length(output) + coalesce(octet_length(evidence::text), 0)) stored,
        add duration_ms double precision generated always as (
          (evidence->>'durationMs')::float8) stored,
        add cost_usd double precision generated always as ((evidence->>'costUsd')::float8) stored;
    `);
    // `bytes` is that of its spans, or null until it is first needed. `stale`: some of them are
    // not in its summary yet.
    this.addSql(`
      alter table traces add bytes integer, add stale boolean not null default false;
      create index on traces (workspace_id) where stale;
    `);
  }
}
