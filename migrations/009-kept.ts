import { Migration } from "@mikro-orm/migrations";

export default class Kept extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      create table inherited_steps (
        workspace_id text not null,
        scorecard_id uuid not null references scorecards on delete cascade,
        ordinal int not null,
        steps text not null,
        primary key (scorecard_id, ordinal)
      );
      alter table uploads add reading json;
    `);
  }
}
