import { type Command, Option } from "commander";
import { data, lazy, yes } from "./define-command.ts";
import { count, instant, repeated } from "./flag-values.ts";

export function addAdministration(program: Command): void {
  program.commandsGroup("Administration:");

  const workspaces = () => import("./commands/workspace.ts");
  const workspace = program.command("workspace").description("show, list, create or update them");
  data(workspace, "show", "the key's own workspace and role").action(lazy(workspaces, "show"));
  data(workspace, "list", "all workspaces, for the operator").action(lazy(workspaces, "list"));
  data(workspace, "create <id>", "a workspace and its first admin key").action(
    lazy(workspaces, "create"),
  );
  data(workspace, "update", "change the key's own workspace")
    .requiredOption("--default-judge-model <ref>", 'the model of inline judges; "" for none')
    .action(lazy(workspaces, "update"));

  const transfer = () => import("./commands/transfer.ts");
  data(program, "export <file>", "write the whole workspace to a file").action(
    lazy(transfer, "exportTo"),
  );
  data(program, "import <file>", "fill an empty workspace from that file").action(
    lazy(transfer, "importFrom"),
  );

  const keys = () => import("./commands/key.ts");
  const key = program.command("key").description("list, create or revoke API keys");
  const role = new Option("--role <role>", "what it may do").choices(["viewer", "member", "admin"]);
  const elsewhere = new Option("--workspace <id>", "another workspace, for the operator");
  data(key, "list", "the workspace's keys").action(lazy(keys, "list"));
  data(key, "create <name>", "a new key, shown only once")
    .addOption(role.default("member"))
    .option("--service", "the workspace's key, not your own")
    .addOption(elsewhere)
    .action(lazy(keys, "create"));
  data(key, "revoke <id>", "end a key, and its open subscriptions")
    .addOption(yes())
    .action(lazy(keys, "revoke"));

  const members = () => import("./commands/member.ts");
  const member = program.command("member").description("who may enter by single sign-on");
  const naming = (usage: string, description: string) =>
    data(member, usage, description)
      .option("--group", "the name is a group's, not an e-mail address")
      .addOption(elsewhere)
      .addOption(yes());
  data(member, "list", "the workspace's members")
    .addOption(elsewhere)
    .action(lazy(members, "list"));
  naming("add <name>", "let an address or a group in, or change its role")
    .addOption(role)
    .action(lazy(members, "add"));
  naming("remove <name>", "end their sessions and their own keys").action(lazy(members, "remove"));

  data(program, "audit", "who changed what, newest first")
    .option("--limit <n>", "how many (default: 50, or all with --json)", count)
    .option("--search <text>", "only those whose actor, action or target match")
    .option("--since <time>", "only from this day or time on", instant)
    .action(lazy(() => import("./commands/audit.ts"), "audit"));

  const secrets = () => import("./commands/secret.ts");
  const secret = program.command("secret").description("list, set or delete secrets");
  data(secret, "list", "their names; a value is never shown").action(lazy(secrets, "list"));
  data(secret, "set <name>", "store the value that is on standard input")
    .option("--origin <url>", "an origin that it may be sent to (repeatable)", repeated)
    .action(lazy(secrets, "set"));
  data(secret, "delete <name>", "delete a secret").action(lazy(secrets, "remove"));

  const webhooks = () => import("./commands/webhook.ts");
  const webhook = program.command("webhook").description("send events to other services");
  data(webhook, "list", "the workspace's webhooks").action(lazy(webhooks, "list"));
  data(webhook, "create <url>", "a new webhook; its secret is shown only once")
    .option("--event <type>", "send only this type of event (repeatable)", repeated)
    .addOption(new Option("--format <format>", "the body's form").choices(["standard", "slack"]))
    .action(lazy(webhooks, "create"));
  data(webhook, "test <id>", "send it a test event").action(lazy(webhooks, "test"));
  data(webhook, "log <id>", "its newest deliveries").action(lazy(webhooks, "log"));
  data(webhook, "delete <id>", "delete it, and its log").action(lazy(webhooks, "remove"));
}
