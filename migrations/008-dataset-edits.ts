import { Migration } from "@mikro-orm/migrations";

export default class DatasetEdits extends Migration {
  override async up(): Promise<void> {
    // An edited dataset stores only the cases that changed. Each span stands for a stretch of its
    // other ordinals, whose rows are those of `source_id` from `source_from` on.
    this.addSql(`
      create table case_spans (
        workspace_id text not null references workspaces on delete cascade,
        upload_id uuid not null references uploads on delete cascade,
        from_ordinal integer not null,
        to_ordinal integer not null check (to_ordinal > from_ordinal),
        source_id uuid not null references uploads,
        source_from integer not null,
        primary key (upload_id, from_ordinal)
      );
      create index on case_spans (source_id, upload_id, source_from);
    `);
    // A dataset's draft. `data` is null for a removal, and `base_hash` for an addition.
    this.addSql(`
      create table draft_cases (
        id bigint generated always as identity,
        workspace_id text not null references workspaces on delete cascade,
        dataset text collate "C" not null,
        case_id text collate "C" not null,
        data json,
        base_hash text,
        changed_by text not null,
        primary key (workspace_id, dataset, case_id)
      );
    `);
  }
}
