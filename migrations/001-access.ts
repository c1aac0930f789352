import { Migration } from "@mikro-orm/migrations";

export default class Access extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      create table workspaces (
        id text primary key,
        default_judge_model text,
        created_at timestamptz(3) not null default now()
      );
      insert into workspaces (id) values ('default'), ('_shared');

      create table api_keys (
        id uuid primary key,
        workspace_id text not null references workspaces on delete cascade,
        name text not null,
        role text not null check (role in ('viewer', 'member', 'admin')),
        hash text not null unique,
        created_at timestamptz(3) not null default now(),
        revoked_at timestamptz(3)
      );

      create table sessions (
        hash text primary key,
        workspace_id text not null references workspaces on delete cascade,
        key_id uuid references api_keys on delete cascade,
        operator_proof text,
        expires_at timestamptz(3) not null,
        check ((key_id is null) <> (operator_proof is null))
      );
      create index on sessions (expires_at);

      create table secrets (
        workspace_id text not null references workspaces on delete cascade,
        name text not null,
        ciphertext text not null,
        origins jsonb not null,
        updated_at timestamptz(3) not null default now(),
        primary key (workspace_id, name)
      );
    `);
  }
}
