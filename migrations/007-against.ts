import { Migration } from "@mikro-orm/migrations";

export default class Against extends Migration {
  override async up(): Promise<void> {
    this.addSql(`
      alter table scorecards add against_upload_id uuid references uploads;
      create index on scorecards (against_upload_id) where against_upload_id is not null;
    `);
  }
}
