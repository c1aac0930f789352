import { describe, expect, onTestFinished, test } from "vitest";
import { databases } from "../../../../tools/testing/databases.ts";
import { openDatabase } from "../open-database.ts";
import { findVersions, insertVersion } from "../registry/versions.ts";

describe.each(databases)("on $name", ({ skip, open }) => {
  // A long text is escaped in pieces, and its length has them end at each of its characters.
  test.skipIf(skip).each([1, 20_000])(
    "users' text ×%i goes through an entity as it is",
    async (times) => {
      const { connection, drop } = await open();
      const db = await openDatabase(connection);
      onTestFinished(() => db.close().then(drop));
      const text = String.raw`What? ?? \? $1 :name it's \\ "é" 😀 '`.repeat(times);
      const kept = { z: text, __entity: true, a: { $gt: 1, __raw: true, sql: "1" } };
      const content = { ...kept, absent: undefined, nul: "\0" };
      const key = { workspaceId: "default", kind: "rubric", name: "r", version: "1.0.0" };
      await insertVersion(db, {
        ...key,
        content,
        contentHash: "",
        uploadId: null,
        createdBy: text,
      });

      const [read] = await findVersions(db, "default", "rubric");
      expect(JSON.stringify(read.content)).toBe(JSON.stringify({ ...kept, nul: "\ufffd" }));
      expect(read.createdBy).toBe(text);
      expect(content).toStrictEqual({ ...kept, absent: undefined, nul: "\0" });
    },
  );
});
