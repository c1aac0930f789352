import type { Command } from "commander";
import { data, encoding, lazy } from "./define-command.ts";
import { count, trial } from "./flag-values.ts";

export function addLabels(program: Command): void {
  data(program, "calibrate <id>", "set a metric against people's labels")
    .requiredOption("--metric <metric>", "such as judge:quality")
    .option("--labels <file>", "a table with the columns case and label (default: those stored)")
    .option("--question <question>", "what the labels answer, such as judge:quality for it alone")
    .option("--author <name>", "whose labels they are, if the file names nobody (default: yours)")
    .option(
      "--random-sample",
      "state that the file's outputs were drawn at random: corrects the rate",
    )
    .option("--dry-run", "count what the file would add and replace, and store nothing")
    .addOption(encoding())
    .action(lazy(() => import("./commands/calibrate.ts"), "calibrate"));

  const labelling = () => import("./commands/labels.ts");
  const labels = program.command("labels").description("their history; undo or withdraw them");
  data(labels, "changes", "who changed labels, newest first")
    .option("--dataset <id>", "only those of this dataset")
    .option("--limit <n>", "how many", count, 20)
    .action(lazy(labelling, "changes"));
  data(labels, "show <id> <case>", "every label that an output has had")
    .option("--trial <n>", "the trial, from 0", trial)
    .action(lazy(labelling, "show"));
  data(labels, "undo <change>", "take a change back").action(lazy(labelling, "undo"));
  data(labels, "withdraw <id>", "withdraw one author's labels from the scorecard's dataset")
    .requiredOption("--question <question>", "such as overall, or judge:quality")
    .option("--case <case>", "only that on this case's output")
    .option("--trial <n>", "its trial, from 0", trial)
    .option("--author <name>", "whose (default: yours)")
    .option("--owner <id>", "in place of --author, where names repeat")
    .action(lazy(labelling, "withdraw"));
}
