import { Argument, Command, Option } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { addAdministration } from "./admin-commands.ts";
import { data, encoding, lazy, yes } from "./define-command.ts";
import { count, defaultSlots, dollars, kappa, port, repeated, seed } from "./flag-values.ts";
import { addLabels } from "./label-commands.ts";

const epilogue = `
Exit codes:
  0  finished, and the gate passed if there is one
  1  the gate failed
  2  bad input or usage
  3  the run did not finish, or a grader or judge measured nothing

Commands use the embedded database in SCORECAST_DATA_DIR (default .scorecast), or the
server at SCORECAST_URL with SCORECAST_API_KEY. New here? Try: scorecast init`;

/** A command that ends with a scorecard. */
const reporting = (parent: Command, usage: string, description: string) =>
  data(parent, usage, description)
    .option("--cases <file>", "write every case's result: JSON Lines, or CSV by the extension")
    .option("--junit <file>", "write a JUnit XML report")
    .option("--markdown <file>", "write the scorecard as Markdown")
    .option("--save <file>", "save the scorecard, as a later run's --baseline");

/** A command that starts a scorecard with a gate. */
const starting = (parent: Command, usage: string, description: string) =>
  reporting(parent, usage, description)
    .option("--name <name>", "the scorecard's name")
    .option("--baseline <baseline>", "gate against a saved file, or a scorecard's id or name")
    .option("--allow-missing-baseline", "go on when the baseline does not exist yet")
    .option("--stop-early", "run the cases in a random order, and end once the gate is settled")
    .option("--no-stop-early", "run every case, whatever the eval file says")
    .option("--seed <n>", "with --stop-early, fix the order of the cases", seed);

const budget = () =>
  new Option("--budget-usd <amount>", "pause once this much is spent").argParser(dollars);

function addRunning(program: Command): void {
  program.commandsGroup("Run:");
  data(program, "init [file]", "write an eval file that runs with no key").action(
    lazy(() => import("./commands/init.ts"), "init"),
  );
  starting(
    program,
    "run <file>",
    "run an eval file or a promptfoo config, or score a table of outputs",
  )
    .option("--limit <n>", "make the first n cases the whole run", count)
    .option("--concurrency <n>", "how many cases run at once", count)
    .addOption(budget())
    .option("--no-cache", "call judges again, even where a reply is cached")
    .option("--reuse-outputs", "take a model harness's replies from the cache, where it has them")
    .option("--dry-run", "estimate calls and cost, and run nothing")
    .option("--local-harness", "run the harness here, and let the server judge")
    .addOption(
      new Option(
        "--watch",
        "run again at each save, and reuse the replies that did not change",
      ).conflicts(["dryRun", "localHarness"]),
    )
    .option("--serve", "keep serving the web app afterwards, until Ctrl-C")
    .optionsGroup("For a table:")
    .option(
      "--field <role=column>",
      "map a column, as in output=reply; expected= maps none (repeatable)",
      repeated,
    )
    .option("--match <mode>", "exact, normalized, contains, regex, last-number or choice")
    .option("--rubric <text>", "have a model judge each output by this text")
    .option("--judge-model <provider:name>", "the judge's model, such as openai:gpt-5.4-mini")
    .addOption(encoding())
    .option("--sheet <name>", "a workbook's sheet, by its name or its number from 1")
    .option("--no-header", "the first row is data, and the columns are 1, 2…")
    .option("--rows <path>", "the dotted path to a nested list, such as results.items")
    .action(lazy(() => import("./commands/run.ts"), "run"));
  reporting(program, "resume <id>", "go on after a pause, Ctrl-C or a crash")
    .addOption(budget())
    .option("--no-budget", "lift the budget")
    .action(lazy(() => import("./commands/watch.ts"), "resume"));
  reporting(program, "retry <id>", "try the unmeasured scores again, as a new scorecard")
    .addOption(budget())
    .option("--no-budget", "do without the first run's budget")
    .action(lazy(() => import("./commands/rescore.ts"), "retry"));
  starting(program, "rescore <id> <file>", "score stored outputs by an eval file's plan")
    .addOption(budget())
    .action(lazy(() => import("./commands/rescore.ts"), "rescore"));
}

function addScorecards(program: Command): void {
  const statuses = ["queued", "running", "paused", "completed", "cancelled", "failed"];
  const change = () => import("./commands/change-scorecard.ts");
  program.commandsGroup("Scorecards:");
  data(program, "list", "list scorecards, newest first")
    .option("--limit <n>", "how many (default: 20, or all with --json)", count)
    .option("--search <text>", "only those that match")
    .addOption(new Option("--status <status...>", "only those in these states").choices(statuses))
    .action(lazy(() => import("./commands/list.ts"), "list"));
  reporting(program, "show <id>", "print a scorecard as it stands").action(
    lazy(() => import("./commands/watch.ts"), "show"),
  );
  reporting(program, "watch <id>", "follow a scorecard to its end, and print it").action(
    lazy(() => import("./commands/watch.ts"), "watch"),
  );
  data(program, "pause <id>", "start no further cases").action(lazy(change, "pause"));
  data(program, "cancel <id>", "end a run for good").action(lazy(change, "cancel"));
  data(program, "delete <id>", "delete a scorecard and its results")
    .addOption(yes())
    .action(lazy(change, "remove"));
  data(program, "compare <baseline> <candidate>", "compare two scorecards: ids or saved files")
    .option("--markdown <file>", "write the comparison as Markdown")
    .action(lazy(() => import("./commands/compare.ts"), "compare"));
  data(
    program,
    "slices <id>",
    "the summary for each case tag, value of a field or label of a score",
  )
    .option("--by <field>", "tag, metadata.<field> or label.<metric>", "tag")
    .action(lazy(() => import("./commands/slices.ts"), "slices"));
  data(program, "grid <baseline> <others...>", "set up to seven scorecards against one baseline")
    .option("--metric <metric>", "what to compare (default: the pass rate)")
    .action(lazy(() => import("./commands/grid.ts"), "grid"));
  data(program, "flaky <id>", "the cases that passed in some trials and failed in others").action(
    lazy(() => import("./commands/flaky.ts"), "flaky"),
  );
  data(program, "leaderboard <dataset>", "rank the harnesses and models on a dataset version")
    .option("--metric <metric>", "what to rank by (default: the pass rate)")
    .action(lazy(() => import("./commands/leaderboard.ts"), "leaderboard"));
}

function addRegistry(program: Command): void {
  const kinds = ["dataset", "rubric", "judge", "model", "harness", "monitor"];
  program.commandsGroup("Registry:");
  data(program, "validate <file>", "check an eval file, and register nothing").action(
    lazy(() => import("./commands/validate.ts"), "validate"),
  );
  data(program, "convert <file>", "write a promptfoo config as an eval file")
    .requiredOption("--out <dir>", "the folder to write eval.yaml in")
    .action(lazy(() => import("./commands/convert.ts"), "convert"));
  data(program, "apply <file>", "register an eval file's entries, all or nothing").action(
    lazy(() => import("./commands/apply.ts"), "apply"),
  );
  data(program, "tag", "put a version tag on a version")
    .addArgument(new Argument("<kind>", "the kind of entry").choices(kinds))
    .argument("<ref>", "id, id@1.2.0 or id@tag")
    .argument("<tag>", "such as production")
    .option("--expect <version>", "fail unless the tag is on this version now")
    .option("--remove", "take the tag off instead")
    .action(lazy(() => import("./commands/tag.ts"), "tag"));
  data(program, "protect <judge> <tag>", "let a tag move only to a calibrated version")
    .option("--dataset <id>", "the dataset whose labels count")
    .option("--min-kappa <kappa>", "the least kappa", kappa, 0.8)
    .option("--min-labels <n>", "the least number of labels", count, 50)
    .option("--criterion <id>", "calibrate on this criterion, not the overall score")
    .option("--remove", "lift the protection instead")
    .action(lazy(() => import("./commands/protect.ts"), "protect"));
}

function addDrafts(program: Command): void {
  const load = () => import("./commands/draft.ts");
  const draft = program
    .command("draft")
    .description("change a dataset's cases, then save them as a version");
  data(draft, "show <dataset>", "list the changes that are no version yet").action(
    lazy(load, "show"),
  );
  data(draft, "put <dataset> <json>", "add a case")
    .option("--replace <case>", "put it in place of this case")
    .action(lazy(load, "put"));
  data(draft, "remove <dataset> <case>", "remove a case").action(lazy(load, "remove"));
  data(draft, "take <dataset> <scorecard> [cases...]", "add a scorecard's cases (default: all)")
    .option("--failed", "only those that failed")
    .option("--output-as-expected", "take each output as the expected answer")
    .action(lazy(load, "take"));
  data(draft, "publish <dataset>", "save the draft as a new version").action(lazy(load, "publish"));
  data(draft, "discard <dataset> [cases...]", "drop changes (default: all)").action(
    lazy(load, "discard"),
  );
}

function addMonitors(program: Command): void {
  const monitors = () => import("./commands/monitor.ts");
  const ranges = ["10m", "hour", "day", "week", "month"];
  program.commandsGroup("Production:");
  const monitor = program.command("monitor").description("score live traces, and watch the scores");
  data(monitor, "start <ref>", "score the traces that arrive from now on")
    .option("--dir <folder>", "where its scorers' files are (default: here)")
    .action(lazy(monitors, "start"));
  data(monitor, "stop <id>", "score no more; its figures stay").action(lazy(monitors, "stop"));
  data(monitor, "list", "each monitor's state, and its last day").action(lazy(monitors, "list"));
  data(monitor, "show <id>", "its figures and alerts")
    .addOption(new Option("--range <range>", "only the last such time").choices(ranges))
    .option("--by <attribute>", "split by an attribute in its splitBy")
    .action(lazy(monitors, "show"));
  data(monitor, "watch <id>", "print each score and alert as it comes, until Ctrl-C")
    .option("--after <cursor>", "go on after a cursor that --json printed")
    .action(lazy(monitors, "watch"));
  data(monitor, "clear <id>", "delete a stopped monitor's figures").action(lazy(monitors, "clear"));
}

function addServing(program: Command): void {
  const working = (command: Command) =>
    command
      .option("--slots <n>", "how many cases the worker runs at once", count, defaultSlots)
      .option("--shared", "for a team: workspaces, sandboxed commands, stored secrets only")
      .option("--allow-network", "give the network to sandboxed harnesses that ask for it")
      .option("--trust-code", "run graders' code without a sandbox where there is none");
  program.commandsGroup("Serving:");
  working(program.command("serve").description("the API, the web app and a worker on one port"))
    .option("--port <port>", "the port; 0 for any free one", port, 4800)
    .option(
      "--host <host>",
      "the address to listen on; any but loopback means --shared",
      "127.0.0.1",
    )
    .option("--no-worker", "leave the work to other processes")
    .action(lazy(() => import("./commands/serve.ts"), "serve"));
  working(program.command("worker").description("one more worker"))
    .option("--runtime <name>", "the pool that it joins", "default")
    .action(lazy(() => import("./commands/serve.ts"), "worker"));
  program
    .command("mcp")
    .description("MCP over standard input and output")
    .action(lazy(() => import("./commands/mcp.ts"), "mcp"));
  program
    .command("session")
    .description("a server for another program, until its standard input ends")
    .option("--slots <n>", "how many cases the worker runs at once", count, defaultSlots)
    .action(lazy(() => import("./commands/session.ts"), "session"));
}

export function createProgram(): Command {
  const program = new Command("scorecast")
    .description("Evaluate LLM applications and agents.")
    .version(manifest.version)
    .exitOverride()
    .showHelpAfterError("Add --help for the usage.")
    .addHelpText("after", epilogue);
  for (const add of [
    addRunning,
    addScorecards,
    addLabels,
    addRegistry,
    addDrafts,
    addMonitors,
    addServing,
    addAdministration,
  ])
    add(program);
  return program;
}
