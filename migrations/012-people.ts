import { Migration } from "@mikro-orm/migrations";

export default class People extends Migration {
  override async up(): Promise<void> {
    // An entry refers to no other row, so it outlives whoever acted and whatever was changed.
    this.addSql(`
      create table audit_entries (
        id bigint generated always as identity primary key,
        workspace_id text not null references workspaces on delete cascade,
        at timestamptz(3) not null default clock_timestamp(),
        actor text not null,
        actor_id text not null,
        key_id uuid,
        action text not null,
        target text not null,
        details jsonb not null
      );
      create index on audit_entries (workspace_id, id);
    `);
  }
}
