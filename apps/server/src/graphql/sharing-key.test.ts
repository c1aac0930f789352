import { parse } from "graphql";
import { expect, test } from "vitest";
import { sharingKey } from "./sharing-key.ts";

const actor = { workspaceId: "a", role: "member", kind: "key", keyId: "1" };
const keyFor = (fields, variableValues, other = {}) => {
  const query = `subscription ($id: ID!, $from: String, $n: Int) { scorecardUpdates(id: $id, after: $from) { ${fields} } }`;
  return sharingKey({ document: parse(query), variableValues }, { ...actor, ...other });
};

test("only the cursor and the key may differ between subscribers that share answers", () => {
  const fields = "scorecard { results(first: $n) { nodes { id } } }";
  const key = keyFor(fields, { id: "x", from: "1" });
  expect(keyFor(fields, { id: "x", from: "2" }, { id: "key:2", keyId: "2" })).toBe(key);
  expect([
    keyFor("cursor", { id: "x" }),
    keyFor(fields, { id: "y" }),
    keyFor(fields, { id: "x", n: 3 }),
    keyFor(fields, { id: "x" }, { workspaceId: "b" }),
    keyFor(fields, { id: "x" }, { role: "viewer" }),
  ]).not.toContain(key);
});

test.each([
  "results { labels { own: mine } }",
  'scorecard { labelProgress(question: "overall") { labelled } }',
])("two people do not share an answer to %s", (fields) => {
  const [ann, bob] = ["person:ann", "person:bob"].map((id) => keyFor(fields, {}, { id }));
  expect(ann).not.toBe(bob);
  expect(keyFor(fields, {}, { id: "person:ann", keyId: "2" })).toBe(ann);
});

test("a cursor variable that also shapes the answer counts", () => {
  const fields = "scorecard { results(after: $from) { nodes { id } } }";
  expect(keyFor(fields, { from: "1" })).not.toBe(keyFor(fields, { from: "2" }));
});
