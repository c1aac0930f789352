import { Migration } from "@mikro-orm/migrations";

export default class Registry extends Migration {
  override async up(): Promise<void> {
    // Cases and observations arrive in many small transactions under an upload, which no reader
    // sees until a version or a scorecard refers to it. One that nothing refers to is swept.
    // `place` is where a row stood in its file, so that a duplicate can name the first one.
    this.addSql(`
      create table uploads (
        id uuid primary key,
        workspace_id text not null references workspaces on delete cascade,
        complete boolean not null default false,
        case_count integer not null default 0,
        cases_hash text,
        output_count integer not null default 0,
        created_at timestamptz(3) not null default now()
      );

      create table cases (
        workspace_id text not null,
        upload_id uuid not null,
        ordinal integer not null,
        case_id text collate "C" not null,
        input_hash text not null,
        grader_shape text,
        data json not null,
        place text,
        primary key (upload_id, ordinal),
        unique (upload_id, case_id)
      );

      create table observations (
        workspace_id text not null,
        upload_id uuid not null,
        case_id text collate "C" not null,
        trial integer not null,
        output text not null,
        evidence json,
        place text,
        primary key (upload_id, case_id, trial)
      );

      create table registry_versions (
        id uuid primary key,
        workspace_id text not null references workspaces on delete cascade,
        kind text not null,
        name text collate "C" not null,
        version text not null,
        content json not null,
        content_hash text not null,
        upload_id uuid references uploads,
        created_by text not null,
        created_at timestamptz(3) not null default now(),
        deleted_at timestamptz(3),
        unique (workspace_id, kind, name, version)
      );
      create index on registry_versions (upload_id) where upload_id is not null;

      create table version_tags (
        workspace_id text not null,
        kind text not null,
        name text collate "C" not null,
        tag text collate "C" not null,
        version_id uuid not null references registry_versions on delete cascade,
        primary key (workspace_id, kind, name, tag)
      );
      create index on version_tags (version_id);

      create table version_tag_changes (
        id bigint generated always as identity primary key,
        workspace_id text not null references workspaces on delete cascade,
        kind text not null,
        name text collate "C" not null,
        tag text not null,
        from_version text,
        to_version text,
        changed_by text not null,
        changed_at timestamptz(3) not null default clock_timestamp()
      );
      create index on version_tag_changes (workspace_id, kind, name, id);
    `);
  }
}
