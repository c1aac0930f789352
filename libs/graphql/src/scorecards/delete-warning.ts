import { deleteWarning } from "@scorecast/engine";
import { builder } from "../builder.ts";
import { ScorecardRef } from "./scorecard.ts";

builder.objectField(ScorecardRef, "deleteWarning", (t) =>
  t.string({
    nullable: true,
    description: "What to tell someone before they delete it. Null unless gates compare with it.",
    resolve: (scorecard, _, { engine }) => deleteWarning(engine, scorecard),
  }),
);
