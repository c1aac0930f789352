import type { Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { apiOf } from "../support/api.ts";
import { dropRequests, holdRequests } from "../web/bad-network.ts";
import { axeFaults, lacksBrowser, newPage, overflowOf } from "../web/browser.ts";
import {
  apply,
  button,
  card,
  doubling,
  eventually,
  recordedRun,
  ruling,
  startWorld,
  textOf,
  valve,
} from "../web/scorecard-fixtures.ts";

describe.skipIf(lacksBrowser())("the review page", () => {
  let world: Awaited<ReturnType<typeof startWorld>>;
  let count = 0;

  beforeAll(async () => {
    world = await startWorld();
    const judges = [{ id: "polite", kind: "model", model: "mini", rubric: "Is it polite?" }];
    await apply(world.client, { judges });
  });
  afterEach(() => Promise.all(world.browser.contexts().map((context) => context.close())));
  afterAll(() => world?.close());

  /** On a dataset of its own, so that no labels are shared between tests. */
  async function runOf(size: number, more = {}) {
    const { cases, outputs } = doubling(size);
    const dataset = `d${++count}`;
    await apply(world.client, { datasets: [{ id: dataset, cases }] });
    return { ...recordedRun(dataset), dataset, outputs, ...more };
  }
  const scorecardOf = async (size: number, more = {}) =>
    (await world.client.run(await runOf(size, more))).id;

  async function ready(page: Page, n: number) {
    await page.getByRole("heading", { name: `Case c${n}`, exact: true }).waitFor();
    await page.locator("fieldset[aria-busy=false]").waitFor();
  }
  async function press(page: Page, keys: string, from = 1) {
    for (const [at, key] of [...keys].entries()) {
      await ready(page, from + at);
      await page.keyboard.press(key);
    }
  }
  /** For each case, the first letters of its labels. */
  const labelsOn = (id: string) =>
    eventually(async () => {
      const query =
        "query ($id: ID!) { scorecard(id: $id) { results { nodes { labels { label } } } } }";
      const { nodes } = (await world.server.api.query(query, { id })).scorecard.results;
      return nodes
        .map(({ labels }) => labels.map(({ label }) => label[0]).join("") || "-")
        .join(" ");
    });
  const openTab = (page: Page, name: string) => page.getByRole("tab", { name }).click();

  test("labels for one judge leave another's unlabelled, and its kappa alone", async () => {
    const id = await scorecardOf(4, { judges: ["quality", "polite"] });
    const { page } = await world.open(`/review?id=${id}&metric=judge:quality`);
    await press(page, "1122");
    await page.getByText("You have labelled every output.").waitFor();
    await page.getByLabel("Metric").selectOption("judge:polite");
    await page.getByText("0 labelled").waitFor();
    expect(await page.getByText("You have labelled every output").count()).toBe(0);
    await press(page, "2211");
    await labelsOn(id).toBe("pf pf fp fp");
    await page.getByLabel("Metric").selectOption("judge:quality");
    await openTab(page, "Calibration");
    await textOf(card(page, "Kappa")).toMatch(/0\.5000/);
  });

  test("whoever signs in next is another author, even of the same name, and their agreement shows", async () => {
    const id = await scorecardOf(4);
    const { api } = world.server;
    const newKey = async () => {
      const made = `mutation { keyCreate(name: "sam", role: MEMBER) { ... on KeyCreated { secret } } }`;
      return apiOf(api.url, (await api.query(made)).keyCreate.secret);
    };
    const { page, faults } = await newPage(world.browser, await newKey());
    await page.goto(`/review?id=${id}`);
    await page.getByText("You label as sam.").waitFor();
    expect(await page.getByRole("main").getByRole("textbox").count()).toBe(0);
    await press(page, "1122");
    await labelsOn(id).toBe("p p f f");

    const data = { key: (await newKey()).key };
    await page.request.post("/api/session", { data, headers: { origin: api.url } });
    await page.goto(`/review?id=${id}`);
    await press(page, "1112");
    await labelsOn(id).toBe("pp pp fp ff");
    await openTab(page, "Calibration");
    await textOf(card(page, "Between people")).toMatch(/0\.4667.*75%/);
    await openTab(page, "History");
    await eventually(() => button(page, "Undo").count()).toBe(4);
    await page.setViewportSize({ width: 390, height: 800 });
    expect([...faults, ...(await axeFaults(page)), await overflowOf(page)]).toEqual([0]);
  });

  test("an import says what it would replace or not read, and can be undone, as a label can", async () => {
    const id = await scorecardOf(4);
    const { page } = await world.open(`/review?id=${id}`);
    await press(page, "111");
    await ready(page, 4);
    await page.keyboard.press("u");
    await ready(page, 3);
    await labelsOn(id).toBe("p p - -");

    await button(page, "Import labels").click();
    const choose = (text: string) =>
      page
        .getByLabel("Table of labels")
        .setInputFiles({ name: "labels.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    const outlook = textOf(page.getByRole("dialog").getByRole("status"));
    await choose("case,label,question\nc1,no,tone\nc2,no,tonne\n");
    await outlook.toMatch(/2 new, 0 replaced.*"tonne".*Did you mean "tone"/);
    await choose("case,label,autor\nc1,no,x\nc2,yes,x\nc3,no,x\n");
    await outlook.toMatch(/1 new, 1 replaced, 1 unchanged.*replace 1 label by.*mean "author"/s);
    await labelsOn(id).toBe("p p - -");
    await button(page, "Replace 1 label").click();
    await labelsOn(id).toBe("f p f -");
    await button(page, "Undo the import").click();
    await labelsOn(id).toBe("p p - -");

    await page.goto(`/review?id=${id}&at=1`);
    await button(page, "Withdraw").click();
    await labelsOn(id).toBe("- p - -");
    await page.goto(`/scorecard?id=${id}&case=c1`);
    await page.getByText(/pass .*replaced by.*fail .*undone by.*pass .*withdrawn by/).waitFor();
  });

  test("on a slow connection k goes back to the output just labelled, and a held key labels one", async () => {
    const id = await scorecardOf(6);
    const { page } = await world.open(`/review?id=${id}&at=2`);
    const isGiven = (name: string) =>
      eventually(() => button(page, name).getAttribute("aria-pressed")).toBe("true");
    // First while the label is on its way, then while the next output is.
    for (const [operation, key, name] of [
      ["SetLabels", "1", "pass"],
      ["OutputToLabel", "2", "fail"],
    ]) {
      await ready(page, 2);
      const held = await holdRequests(page, operation);
      await page.keyboard.press(key);
      await held.asked;
      await page.keyboard.press("1");
      await page.keyboard.press("k");
      held.release();
      await isGiven(name);
      expect(new URL(page.url()).searchParams.get("at")).toBe("2");
    }

    await page.keyboard.press("j");
    await ready(page, 3);
    await page.keyboard.down("1");
    await ready(page, 4);
    await page.keyboard.down("1");
    await page.keyboard.up("1");
    await page.keyboard.press("j");
    await ready(page, 5);
    await button(page, "fail").click();
    await ready(page, 6);
    await button(page, "fail").dispatchEvent("click", { detail: 2 });
    await page.keyboard.press("k");
    await ready(page, 5);
    await labelsOn(id).toBe("- f p - f -");
  });

  test("a random sample gives a corrected rate, which tightens as anyone labels it", async () => {
    const run = await runOf(60);
    const { id } = await world.client.run(run);
    const { api } = world.server;
    const metric = "judge:quality";
    // People fail what the judge fails, and every tenth case as well.
    const answer = (caseId: string) => (+caseId.slice(1) % 4 && +caseId.slice(1) % 10 ? 1 : 2);
    async function colleague(from: number, to: number) {
      const places = Array.from({ length: to - from }, (_, n) => from + n);
      const steps = places.map(
        (at) => `s${at}: reviewStep(at: ${at}, sampleOf: "${metric}") { result { caseId } }`,
      );
      const { scorecard } = await api.query(`{ scorecard(id: "${id}") { ${steps.join(" ")} } }`);
      const labels = Object.values(scorecard).map(({ result: { caseId } }) => ({
        caseId,
        label: answer(caseId) === 1 ? "pass" : "fail",
      }));
      const input = { scorecardId: id, question: metric, author: "colleague", drawn: true, labels };
      await api.query(
        "mutation ($input: LabelsSetInput!) { labelsSet(input: $input) { __typename } }",
        { input },
      );
    }
    await colleague(0, 29);
    const { page, faults } = await world.open(`/review?id=${id}&tab=sample`);
    const figure = card(page, "Corrected rate");
    await textOf(figure).toMatch(/30 random cases, and has 29/);
    await page.getByText("30 of 60").waitFor();
    const shown = await page.getByRole("heading", { name: /^Case/ }).textContent();
    await page.keyboard.press(String(answer(shown.slice(5))));
    const widthWith = async (labels: number) => {
      await textOf(figure).toMatch(
        new RegExp(`The metric passes75%.*From ${labels} random labels`),
      );
      const [, low, high] = /\(([\d.]+)% to ([\d.]+)%/.exec(await figure.textContent());
      return +high - +low;
    };
    const first = await widthWith(30);
    await colleague(30, 60);
    expect(await widthWith(60)).toBeLessThan(first);
    await textOf(figure).toMatch(/People would pass70%/);
    expect([...faults, ...(await axeFaults(page))]).toEqual([]);

    await openTab(page, "Calibration");
    await textOf(figure).toMatch(/Sensitivity100%.*Specificity83.3%/);
    await page.goto(`/scorecard?id=${id}`);
    await textOf(card(page, metric)).toMatch(/People would pass70%.*The metric passes75%/);
    await page.goto(`/compare?baseline=${id}&candidate=${(await world.client.run(run)).id}`);
    await textOf(card(page, `Corrected difference of ${metric}`)).toMatch(
      /No clear difference.*60 labelled pairs/,
    );
  });

  test("it keeps up with a run and keeps its place, and a lost label can be sent again", async () => {
    const allow = valve(world.models);
    allow((n) => n === 3);
    const { id } = await world.client.start(await runOf(4, { graders: [], concurrency: 4 }));
    const { page } = await world.open(`/review?id=${id}`);
    await press(page, "1", 3);
    await page.getByText("every output so far").waitFor();
    allow(() => true);
    await world.client.wait(id);
    await eventually(() => button(page, "Next").isEnabled()).toBe(true);
    await ready(page, 3);
    await page.getByText("3 of 4").waitFor();
    await button(page, "First unlabelled").click();
    await ready(page, 1);
    world.models.reset(ruling);

    const reconnect = await dropRequests(page, "SetLabels");
    await page.keyboard.press("2");
    await button(page, "Try again").waitFor();
    reconnect();
    await button(page, "Try again").click();
    await ready(page, 2);
    await labelsOn(id).toBe("f - p -");
  });
});
