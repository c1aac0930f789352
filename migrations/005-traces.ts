import { Migration } from "@mikro-orm/migrations";

export default class Traces extends Migration {
  override async up(): Promise<void> {
    // A trace's row is worked out from its spans, again whenever one arrives.
    // `task` and `output` hold only their start, for lists and searches.
    this.addSql(`
      create table traces (
        workspace_id text not null references workspaces on delete cascade,
        id text collate "C" not null,
        name text not null default '',
        service text,
        started_at timestamptz(3) not null default now(),
        duration_ms double precision not null default 0,
        task text,
        output text,
        input_tokens integer not null default 0,
        output_tokens integer not null default 0,
        tool_calls integer not null default 0,
        span_count integer not null default 0,
        received_at timestamptz(3) not null default now(),
        primary key (workspace_id, id)
      );
      create index on traces (workspace_id, started_at desc, id desc);
      create index on traces (received_at);

      create table trace_spans (
        workspace_id text not null,
        trace_id text collate "C" not null,
        span_id text collate "C" not null,
        data text not null,
        primary key (workspace_id, trace_id, span_id),
        foreign key (workspace_id, trace_id) references traces on delete cascade
      );
    `);
  }
}
