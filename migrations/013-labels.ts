import { Migration } from "@mikro-orm/migrations";

export default class Labels extends Migration {
  override async up(): Promise<void> {
    // A label of release 0.1.0 has no owner, and goes by its author's name as it did then.
    // Ids are text and keyed by workspace, so an import needs to map none of them.
    this.addSql(`
      alter table labels
        add owner text not null default '',
        add given_for text,
        add change_id text,
        drop constraint labels_pkey,
        add primary key (workspace_id, dataset, case_id, input_hash, output_hash, question, author, owner);

      create table label_changes (
        workspace_id text not null references workspaces on delete cascade,
        id text not null,
        seq integer generated always as identity,
        dataset text collate "C" not null,
        kind text not null check (kind in ('SET', 'WITHDRAW', 'UNDO')),
        question text,
        case_id text,
        stored integer not null,
        ended integer not null,
        undone boolean not null,
        owner text not null,
        created_by text not null,
        created_at timestamptz(3) not null default now(),
        primary key (workspace_id, id)
      );
      create index on label_changes (workspace_id, seq);

      create table past_labels (
        like labels,
        ended_in text not null,
        foreign key (workspace_id, ended_in) references label_changes on delete cascade
      );
      create index on past_labels (workspace_id, dataset, case_id);

      create table label_samples (
        workspace_id text not null references workspaces on delete cascade,
        dataset text collate "C" not null,
        population text not null,
        question text collate "C" not null,
        case_id text collate "C" not null,
        trial integer not null,
        stated boolean not null,
        change_id text not null,
        primary key (workspace_id, dataset, population, question, case_id, trial, stated)
      );

      create table score_searches (
        workspace_id text not null references workspaces on delete cascade,
        key text not null,
        search text not null,
        primary key (workspace_id, key)
      );
    `);
  }
}
