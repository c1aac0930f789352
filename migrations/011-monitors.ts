import { Migration } from "@mikro-orm/migrations";

export default class Monitors extends Migration {
  override async up(): Promise<void> {
    // A monitor has a `plan` while it is started. `seq` numbers its changes.
    // A trace waits in the queue until it is quiet, and then, if it is sampled, until it is scored.
    // A bucket holds the sums of `width` seconds, or of all time where that is 0. It is of all
    // traces where `attribute` is empty.
    this.addSql(`
      create table monitors (
        workspace_id text not null references workspaces on delete cascade,
        name text collate "C" not null,
        ref text not null,
        version text not null,
        spec json not null,
        plan json,
        runtime text not null,
        versions json not null,
        metrics json not null,
        warnings json not null,
        state json not null,
        seq bigint not null default 0,
        started_at timestamptz(3) not null default now(),
        check_at timestamptz(3),
        primary key (workspace_id, name)
      );

      create table monitor_queue (
        workspace_id text not null,
        monitor text collate "C" not null,
        trace_id text collate "C" not null,
        arrived_at timestamptz(3) not null default now(),
        due_at timestamptz(3) not null default now(),
        sampled boolean not null default false,
        groups json,
        held_by text,
        strikes integer not null default 0,
        primary key (workspace_id, monitor, trace_id)
      ) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 5000);
      create index on monitor_queue (workspace_id, monitor, sampled, due_at);

      create table trace_scores (
        workspace_id text not null,
        trace_id text collate "C" not null,
        monitor text collate "C" not null,
        seq bigint not null,
        verdict text not null check (verdict in ('PASS', 'FAIL', 'UNDECIDED')),
        scores jsonb not null,
        versions json not null default '[]',
        cost_usd double precision not null default 0,
        scored_at timestamptz(3) not null default now(),
        primary key (workspace_id, trace_id, monitor),
        foreign key (workspace_id, trace_id) references traces on delete cascade
      );
      create index on trace_scores (workspace_id, monitor, seq);
      create index on trace_scores (workspace_id, monitor, seq) where verdict = 'FAIL';

      create table monitor_buckets (
        workspace_id text not null,
        monitor text collate "C" not null,
        width integer not null,
        attribute text collate "C" not null,
        start timestamptz(3) not null,
        value text collate "C" not null,
        sums json not null,
        primary key (workspace_id, monitor, width, attribute, start, value),
        foreign key (workspace_id, monitor) references monitors on delete cascade
      );

      create table monitor_events (
        workspace_id text not null,
        monitor text collate "C" not null,
        seq bigint not null,
        kind text not null check (kind in ('STARTED', 'STOPPED', 'CHANGED', 'ALERT', 'RECOVERED')),
        subject text check (subject in ('QUALITY', 'TRAFFIC', 'COVERAGE')),
        message text not null,
        evidence json,
        at timestamptz(3) not null,
        ended_at timestamptz(3),
        primary key (workspace_id, monitor, seq),
        foreign key (workspace_id, monitor) references monitors on delete cascade
      );
    `);
  }
}
