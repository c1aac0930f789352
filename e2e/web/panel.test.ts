import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { verdictFor } from "../../tools/model-server/index.ts";
import { lacksBrowser } from "./browser.ts";
import { field, heading, link, pageFaults } from "./registry-fixtures.ts";
import {
  apply,
  button,
  card,
  caseIds,
  eventually,
  numberIn,
  recordedRun,
  startWorld,
} from "./scorecard-fixtures.ts";

const shows = (page, text) => page.getByText(text).first().waitFor();

describe.skipIf(lacksBrowser())("a panel", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  beforeAll(async () => {
    world = await startWorld();
  });
  afterAll(() => world?.close());

  test("is made in the editor, shows where its members disagree, and uses them", async () => {
    const judges = [{ id: "strict", kind: "model", model: "mini", rubric: "Be strict." }];
    await apply(world.client, { judges });
    world.models.reset((call) =>
      verdictFor(call, call.prompt.includes("Be strict") && numberIn(call) === 2 ? 0 : 1),
    );
    const { page, faults } = await world.open("/registry?kind=judge&mode=new");
    await field(page, "Id").fill("jury");
    await field(page, "Kind").selectOption("panel");
    for (const [place, id] of ["quality", "strict"].entries())
      await field(page.getByRole("group", { name: `Member ${place + 1}` }), "Judge").selectOption(
        id,
      );
    await field(page, "An output passes when").selectOption("any");
    await shows(page, "A panel sends no prompt of its own");
    expect(await pageFaults(page)).toEqual([]);
    await button(page, "Save judge").click();
    await link(page, "strict").click();
    await heading(page, "strict").waitFor();
    await page.getByRole("tab", { name: "Used by" }).click();
    await link(page, "jury@1.0.0").waitFor();

    const run = { ...recordedRun("juried"), graders: [], judges: ["jury"], limit: 3 };
    const { id } = await world.client.start(run);
    await page.goto(`/scorecard?id=${id}`);
    await shows(page, "Completed");
    await card(page, "judge:jury").getByText("unanimous").click();
    await card(page, "judge:jury")
      .getByRole("button", { name: /1 failed/ })
      .click();
    await eventually(() => caseIds(page)).toEqual(["c2"]);
    await button(page, "c2").click();
    await shows(page, "Passed: quality. Failed: strict.");
    await eventually(() => page.getByText("Raw reply").count()).toBe(2);
    expect(faults).toEqual([]);
  });
});
