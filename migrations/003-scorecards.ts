import { Migration } from "@mikro-orm/migrations";

export default class Scorecards extends Migration {
  override async up(): Promise<void> {
    // Tables written in bulk have no foreign keys: checking one costs more than the row itself.
    this.addSql(`
      create table scorecards (
        id uuid primary key,
        workspace_id text not null references workspaces on delete cascade,
        name text not null,
        status text not null check (
          status in ('QUEUED', 'RUNNING', 'PAUSED', 'COMPLETED', 'CANCELLED', 'FAILED')),
        status_reason text,
        plan json not null,
        version_ids uuid[] not null,
        cases_upload_id uuid not null references uploads,
        outputs_upload_id uuid not null references uploads,
        parent_id uuid,
        origin text not null check (origin in ('RUN', 'INGEST', 'RESCORE', 'RETRY')),
        open boolean not null,
        metadata json not null,
        warnings json not null,
        budget_usd double precision,
        gate json,
        gate_result json,
        idempotency_key text,
        host text,
        total integer not null,
        settled integer not null default 0,
        seq integer not null default 0,
        work json not null,
        tally json not null,
        usage json not null,
        created_by text not null,
        created_at timestamptz(3) not null default now(),
        changed_at timestamptz(3) not null default now(),
        started_at timestamptz(3),
        finished_at timestamptz(3),
        unique (workspace_id, idempotency_key)
      );
      create index on scorecards (workspace_id, created_at desc, id desc);
      create index on scorecards (workspace_id, name, created_at desc);
      create index on scorecards (workspace_id) where finished_at is null;

      create table case_results (
        workspace_id text not null,
        scorecard_id uuid not null,
        ordinal integer not null,
        case_ordinal integer not null,
        case_id text collate "C" not null,
        trial integer not null,
        seq integer not null,
        steps_done integer not null,
        verdict text check (verdict in ('PASS', 'FAIL', 'UNDECIDED')),
        scores jsonb not null,
        primary key (scorecard_id, ordinal)
      );
      create index on case_results (scorecard_id, seq);

      create table step_details (
        workspace_id text not null,
        scorecard_id uuid not null,
        ordinal integer not null,
        step integer not null,
        detail text not null,
        primary key (scorecard_id, ordinal, step)
      );

      create table saved_baselines (
        workspace_id text not null,
        scorecard_id uuid primary key references scorecards on delete cascade,
        saved text not null
      );

      create table judge_replies (
        workspace_id text not null,
        key text collate "C" not null,
        reply text not null,
        created_at timestamptz(3) not null default now(),
        primary key (workspace_id, key)
      );

      create table egress_slots (
        token_hash text primary key,
        workspace_id text not null,
        body text,
        created_at timestamptz(3) not null default now()
      );

      create table runtimes (name text primary key);
      insert into runtimes values ('default');

      create table workers (
        id text primary key,
        runtime text not null references runtimes,
        host text,
        slots integer not null,
        started_at timestamptz(3) not null default now(),
        seen_at timestamptz(3) not null default now()
      );
    `);
  }
}
