import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startReceiver } from "../../tools/testing/webhook-receiver.ts";
import { apiOf } from "../support/api.ts";
import { createInstallation } from "../support/installation.ts";
import { axeFaults, lacksBrowser, launchBrowser, newPage, overflowOf } from "./browser.ts";

let installation, receiver;
beforeAll(async () => {
  installation = await createInstallation();
  receiver = await startReceiver();
});
afterAll(() => Promise.all([installation.close(), receiver.down()]));

test("with no server, a run reports itself before its command ends", async () => {
  const json = async (...args) => JSON.parse((await installation.run([...args, "--json"])).stdout);
  const { id, secret } = await json(
    "webhook",
    "create",
    receiver.url,
    "--event",
    "scorecard.finished",
  );
  installation.folder.write({ "cases.csv": "task,expected,output\n1+1,2,2\n" });
  await installation.run(["run", "cases.csv"]);
  expect(await json("webhook", "test", id)).toMatchObject({ status: "DELIVERED" });
  // A link to the command's own port would be dead once it has ended.
  expect(receiver.events(secret)).toMatchObject([
    { type: "scorecard.finished", data: { verdicts: { pass: 1 }, gate: null, url: null } },
    { type: "webhook.test", data: { url: null } },
  ]);
  expect(await json("webhook", "list")).toMatchObject([{ id, url: receiver.url, pending: 0 }]);
  expect(await json("webhook", "delete", id)).toEqual({ id });
});

describe.skipIf(lacksBrowser())("the webhooks page", () => {
  let browser, api;
  beforeAll(async () => {
    const env = { SCORECAST_ALLOW_HOSTS: receiver.host };
    [browser, { api }] = await Promise.all([
      launchBrowser(),
      installation.serve(["--shared"], env),
    ]);
    receiver.requests.length = 0;
  });
  afterAll(() => browser.close());

  test("creates one, tests it, follows a delivery through an outage, and deletes it", async () => {
    const unlisted = await startReceiver();
    const { page, faults } = await newPage(browser, api);
    const click = (name) => page.getByRole("button", { name, exact: true }).click();
    const dialog = page.getByRole("dialog");
    await page.goto("/settings");
    await page.getByRole("link", { name: "Webhooks" }).click();
    await click("New webhook");
    await dialog.getByLabel("Address", { exact: true }).fill(unlisted.url);
    await click("Create webhook");
    await dialog.getByText("is a private address").waitFor();
    await unlisted.down();
    await dialog.getByLabel("Address", { exact: true }).fill(`${receiver.url}?token=hush`);
    await dialog.getByLabel("scorecard.paused").uncheck();
    await click("Create webhook");
    const secret = await dialog.getByText(/^whsec_/).textContent();
    await click("Done");
    await click("Send test");
    await page.getByText("The test was delivered").waitFor();
    expect(await page.locator("main").textContent()).not.toMatch(/hush|scorecard.paused/);

    receiver.answer = () => 503;
    await api.query(`mutation {
      bundleApply(bundle: {rubrics: [{id: "tone", text: "Be kind."}]}) { __typename }
      versionTagMove(input: {kind: RUBRIC, ref: "tone", tag: "live"}) { __typename }
    }`);
    const row = page.getByRole("row").filter({ hasText: "tag.moved" });
    await row.getByText("The receiver answered 503").waitFor();
    receiver.answer = () => 200;
    await row.getByRole("button", { name: "Send again" }).click();
    await row.getByText("Delivered").waitFor();
    expect(receiver.events(secret)).toMatchObject([
      { type: "webhook.test" },
      { type: "tag.moved", data: { url: `${api.url}/registry?kind=rubric&name=tone` } },
    ]);
    expect(receiver.requests[0].path).toBe("/hook?token=hush");
    expect(await axeFaults(page)).toEqual([]);
    await page.setViewportSize({ width: 380, height: 800 });
    expect(await overflowOf(page)).toBe(0);

    // Another workspace's admin cannot reach it, even by its id.
    const { webhooks } = await api.query("{ webhooks { id deliveries { nodes { id } } } }");
    await api.query('mutation { workspaceCreate(id: "other") { __typename } }');
    const { keyCreate } = await api.query(
      'mutation { keyCreate(name: "k", role: ADMIN, workspace: "other") { ... on KeyCreated { secret } } }',
    );
    const [{ id, deliveries }] = webhooks;
    const answers = await apiOf(api.url, keyCreate.secret).query(`mutation {
      webhookTest(id: "${id}") { __typename }
      webhookDeliveryResend(id: "${deliveries.nodes[0].id}") { __typename }
      webhookDelete(id: "${id}") { __typename }
    }`);
    expect(Object.values(answers)).toEqual(Array(3).fill({ __typename: "EntryNotFound" }));

    await page.getByRole("button", { name: /^Delete http/ }).click();
    await click("Delete webhook");
    await page.getByText("No webhooks yet").waitFor();
    expect(faults).toEqual([]);
  });
});
