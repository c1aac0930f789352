import { Migration } from "@mikro-orm/migrations";

export default class Decisions extends Migration {
  override async up(): Promise<void> {
    // A label names no scorecard and no dataset version, so it outlives both. The hash of the
    // input is part of its case: ids that are row numbers pass to other cases as rows are added.
    this.addSql(`
      create table labels (
        workspace_id text not null references workspaces on delete cascade,
        dataset text collate "C" not null,
        case_id text collate "C" not null,
        input_hash text not null,
        output_hash text not null,
        question text collate "C" not null,
        author text not null,
        label text not null,
        created_by text not null,
        created_at timestamptz(3) not null default now(),
        primary key (workspace_id, dataset, case_id, input_hash, output_hash, question, author)
      );

      create table tag_protections (
        workspace_id text not null references workspaces on delete cascade,
        judge text collate "C" not null,
        tag text collate "C" not null,
        dataset text not null,
        criterion text,
        min_kappa double precision not null,
        min_labels integer not null,
        primary key (workspace_id, judge, tag)
      );
    `);

    // Statistics make an id that is newer than they are look like one row. Both indexes that start
    // with it then cost the same, and a look-up by the wrong one reads the whole run or dataset.
    this.addSql(`
      alter table case_results alter scorecard_id set statistics 0;
      alter table cases alter upload_id set statistics 0;
    `);
  }
}
