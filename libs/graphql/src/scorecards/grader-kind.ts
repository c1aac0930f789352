import { graderConfigJsonSchema, graderKinds, type ScorerKind } from "@scorecast/core";
import { builder } from "../builder.ts";

const GraderKindRef = builder.objectRef<ScorerKind>("GraderKind").implement({
  fields: (t) => ({
    id: t.exposeString("id"),
    summary: t.exposeString("summary"),
    configSchema: t.field({
      type: "JSON",
      description: "A JSON Schema.",
      resolve: graderConfigJsonSchema,
    }),
  }),
});

builder.queryField("graderKinds", (t) =>
  t.field({ type: [GraderKindRef], role: "viewer", resolve: () => graderKinds }),
);
