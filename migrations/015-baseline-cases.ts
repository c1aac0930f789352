import { Migration } from "@mikro-orm/migrations";

export default class BaselineCases extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      create table saved_baseline_cases (
        workspace_id text not null,
        scorecard_id uuid not null references scorecards on delete cascade,
        place int not null,
        saved text not null,
        primary key (scorecard_id, place)
      );
    `);
  }
}
