import { canonicalJson, limits } from "@scorecast/core";
import { findVersions, insertVersion } from "@scorecast/store";
import { expect, test } from "vitest";
import { embeddedDatabase } from "../../../../tools/testing/databases.ts";
import { runKit } from "../../../../tools/testing/run-kit.ts";
import { createWorkspace, exportWorkspace, importWorkspace } from "../index.ts";
import { sha256 } from "../sha256.ts";

const kit = runKit(embeddedDatabase);

test("a definition that was stored before it had a limit is imported whole", async () => {
  const { engine, actor } = kit;
  const content = { text: "t".repeat(limits.definitionBytes + 1) };
  await insertVersion(engine.db, {
    ...{ workspaceId: actor.workspaceId, kind: "rubric", name: "long", version: "1.0.0" },
    ...{ content, contentHash: sha256(canonicalJson(content)), uploadId: null, createdBy: "a" },
  });

  const { file } = await exportWorkspace(engine, actor);
  await createWorkspace(kit.sibling({ mode: "shared" }), actor, "copy");
  await importWorkspace(engine, { ...actor, workspaceId: "copy" }, file.read()).finally(file.close);

  const [copy] = await findVersions(engine.db, "copy", "rubric", ["long"]);
  expect(copy.content.text).toHaveLength(content.text.length);
});
