import SchemaBuilder from "@pothos/core";
import DirectivesPlugin from "@pothos/plugin-directives";
import FederationPlugin from "@pothos/plugin-federation";
import { expect, test } from "vitest";
import { rolesPlugin } from "./roles-plugin.ts";

function newBuilder() {
  const builder = new SchemaBuilder({ plugins: [rolesPlugin, DirectivesPlugin, FederationPlugin] });
  builder.queryType({ fields: (t) => ({ guarded: t.int({ role: "viewer", resolve: () => 1 }) }) });
  return builder;
}

test("a root field with no role keeps the schema from building", () => {
  const builder = newBuilder();
  expect(builder.toSchema().getQueryType()?.getFields().guarded?.extensions.role).toBe("viewer");
  builder.mutationType({ fields: (t) => ({ open: t.int({ resolve: () => 1 }) }) });
  expect(() => builder.toSchema()).toThrow("Mutation.open must declare the role");
});

test("so does an entity with no role", () => {
  const builder = newBuilder();
  const thing = builder
    .objectRef<{ id: string }>("Thing")
    .implement({ fields: (t) => ({ id: t.exposeID("id") }) });
  builder.asEntity(thing, {
    key: builder.selection<{ id: string }>("id"),
    resolveReference: (key) => key,
  });
  expect(() => builder.toSubGraphSchema({})).toThrow(
    "Thing must become an entity through entity()",
  );
});
