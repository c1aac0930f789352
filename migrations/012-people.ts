import { Migration } from "@mikro-orm/migrations";

export default class People extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      create table people (
        id text primary key,
        name text not null,
        email text unique,
        groups jsonb not null,
        signed_in_at timestamptz(3) not null,
        last_workspace text
      );

      create table members (
        workspace_id text not null references workspaces on delete cascade,
        kind text not null check (kind in ('email', 'group')),
        name text not null,
        role text not null check (role in ('viewer', 'member', 'admin')),
        created_at timestamptz(3) not null default now(),
        primary key (workspace_id, kind, name)
      );
      create index on members (kind, name);

      alter table api_keys add person_id text references people on delete cascade;
      alter table sessions
        add person_id text references people on delete cascade,
        drop constraint sessions_check,
        add check (num_nonnulls(key_id, person_id, operator_proof) = 1);
    `);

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
      create index on audit_entries (workspace_id, (details->>'baselineOf'), id)
        where action = 'scorecard.deleted';
    `);
  }
}
