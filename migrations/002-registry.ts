import { Migration } from "@mikro-orm/migrations";

export default class Registry extends Migration {
  override async up(): Promise<void> {
    // Cases and observations arrive in many small transactions under an upload, which no reader
    // sees until a version or a scorecard refers to it. One that nothing refers to is swept.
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
    `);
  }
}
