import type { ChatTurn, SimulatedUser } from "@scorecast/core";
import { builder, orNull } from "../builder.ts";

export const SimulatedUserRef = builder.objectRef<SimulatedUser>("SimulatedUser").implement({
  fields: (t) => ({
    kind: t.string({ description: "model or harness.", resolve: ({ player }) => player.kind }),
    name: t.string({ resolve: ({ player }) => player.name }),
    version: t.string({
      nullable: true,
      description: "Null for a raw model name.",
      resolve: ({ player }) => player.version,
    }),
    instructions: t.exposeString("instructions"),
    maxTurns: t.exposeInt("maxTurns"),
  }),
});

export const TurnRef = builder.objectRef<ChatTurn>("ConversationTurn").implement({
  description: "A message of the user's, and the harness's reply.",
  fields: (t) => ({
    user: t.exposeString("user"),
    output: t.exposeString("output"),
    expected: t.exposeString("expected", orNull("This turn's own.")),
    tools: t.exposeStringList("tools", { description: "The names of the tools that it called." }),
  }),
});
