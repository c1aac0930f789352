import { Migration } from "@mikro-orm/migrations";

export default class Webhooks extends Migration {
  override async up(): Promise<void> {
    // Deliveries are both the outbox and the log. `body` is fixed at the first attempt.
    this.addSql(`
      create table webhooks (
        id uuid primary key,
        workspace_id text not null references workspaces on delete cascade,
        shown_url text not null,
        ciphertext text not null,
        format text not null,
        events text[],
        created_by text not null,
        created_at timestamptz(3) not null default now()
      );
      create index on webhooks (workspace_id);

      create table webhook_deliveries (
        id uuid primary key default gen_random_uuid(),
        seq bigint generated always as identity,
        workspace_id text not null,
        webhook_id uuid not null references webhooks on delete cascade,
        event json not null,
        body text,
        status text not null default 'PENDING',
        attempts integer not null default 0,
        set_aside boolean not null default false,
        response_status integer,
        error text,
        created_at timestamptz(3) not null default now(),
        queued_at timestamptz(3) not null default now(),
        attempted_at timestamptz(3),
        next_attempt_at timestamptz default now()
      );
      create index on webhook_deliveries (webhook_id, seq);
      create index on webhook_deliveries (webhook_id, seq) where status = 'PENDING';
    `);
    // Every stored trace becomes stale, and so gets the new columns when it is next summarised.
    // So does one that is imported from a file without them. `words` is the text that is searched.
    this.addSql(`
      alter table traces drop stale;
      alter table traces
        add stale boolean not null default true,
        add error text,
        add user_id text,
        add session_id text,
        add attributes jsonb not null default '{}',
        add words text;
      create index on traces (workspace_id, started_at desc) where stale;
      create index on traces (workspace_id, started_at desc, id desc) where error is not null;
      create index on traces (workspace_id, user_id, started_at, id) where user_id is not null;
      create index on traces (workspace_id, session_id, started_at, id) where session_id is not null;
      create index on traces using gin (attributes jsonb_path_ops) where attributes <> '{}';
    `);
  }
}
