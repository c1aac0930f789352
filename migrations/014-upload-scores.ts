import { Migration } from "@mikro-orm/migrations";

export default class UploadScores extends Migration {
  override async up(): Promise<void> {
    this.addSql("alter table uploads add score_metrics json");
  }
}
