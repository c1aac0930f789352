import { type AuditEntryRow, listAuditEntries } from "@scorecast/engine";
import { builder, orNull } from "../builder.ts";
import { connectionOf, pageArgs } from "../connection.ts";

const Entry = builder.objectRef<AuditEntryRow>("AuditEntry").implement({
  fields: (t) => ({
    id: t.id({ resolve: ({ id }) => String(id) }),
    at: t.expose("at", { type: "DateTime" }),
    actor: t.exposeString("actor", { description: "The name that they had then." }),
    actorId: t.exposeID("actorId", {
      description: "person:…, key:… or operator. Unlike a name, it never repeats or changes.",
    }),
    keyId: t.exposeID("keyId", orNull("Null where no key was used.")),
    action: t.exposeString("action", { description: "Such as tag.moved." }),
    target: t.exposeString("target"),
    details: t.expose("details", { type: "JSON" }),
  }),
});

const Entries = connectionOf(Entry);

builder.queryField("auditEntries", (t) =>
  t.field({
    type: Entries,
    role: "admin",
    description: "Who changed what in this workspace, newest first.",
    args: {
      search: t.arg.string({ description: "Part of the actor's name, the action or the target." }),
      since: t.arg({ type: "DateTime" }),
      ...pageArgs(t.arg),
    },
    resolve: (_, { search, since, ...page }, { engine, actor }) =>
      listAuditEntries(engine, actor, { search, since }, page),
  }),
);
