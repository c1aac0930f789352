import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startModelServer } from "../../tools/model-server/index.ts";
import { serverDatabase } from "../../tools/testing/databases.ts";
import { createInstallation } from "../support/installation.ts";
import { fillWorkspace, view } from "./workspace.ts";

describe.skipIf(serverDatabase.skip)("scorecast export and import", () => {
  test("move a workspace from the embedded database to a server and back, ids and all", async () => {
    const provider = await startModelServer();
    const [laptop, team] = [await createInstallation(), await createInstallation(serverDatabase)];
    onTestFinished(() => Promise.all([laptop.close(), team.close(), provider.close()]));
    const source = await laptop.serve();
    await fillWorkspace(source.api, provider.openaiBaseUrl, 2.5 * 2 ** 20);
    const original = await view(source.api);
    expect(original.scorecards.nodes).toHaveLength(3);
    await source.stop();

    const file = join(laptop.folder.path, "out/all.gz");
    const contents = "5 versions, 1 tag, 3 scorecards, 1 label, 1 trace.";
    expect(await laptop.run(["export", file])).toEqual({
      code: 0,
      stdout: expect.stringContaining(contents),
      stderr: "",
    });
    expect([readdirSync(join(file, "..")), statSync(file).mode & 0o777]).toEqual([
      ["all.gz"],
      0o600,
    ]);

    const target = await team.serve();
    const remote = { SCORECAST_URL: target.url, SCORECAST_API_KEY: team.adminKey };
    expect((await laptop.run(["export", "empty.gz"], remote)).stderr).toContain("is empty");
    expect(await laptop.run(["import", file], remote)).toEqual({
      code: 0,
      stdout: `Imported into the workspace "default": ${contents}\n`,
      stderr: expect.stringContaining("TOKEN"),
    });
    expect(await view(target.api)).toEqual(original);
    expect(await laptop.run(["import", file], remote)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("is not empty"),
    });

    const anotherFolder = { SCORECAST_DATA_DIR: join(laptop.folder.path, "another") };
    expect(await laptop.run(["export", file], remote)).toMatchObject({ code: 0 });
    expect(await laptop.run(["import", file], anotherFolder)).toMatchObject({ code: 0 });
    expect(await view((await laptop.serve([], anotherFolder)).api)).toEqual(original);
  });
});
