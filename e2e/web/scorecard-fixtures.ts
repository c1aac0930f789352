import { type Client, graphql, ProblemFields, unwrap } from "@scorecast/client";
import type { BrowserContextOptions, Locator, Page } from "playwright-core";
import { expect } from "vitest";
import {
  type ModelCall,
  type ModelServer,
  startModelServer,
  verdictFor,
} from "../../tools/model-server/index.ts";
import { createInstallation } from "../support/installation.ts";
import { launchBrowser, newPage } from "./browser.ts";

const Apply = graphql(
  `mutation Apply($bundle: JSON!) { bundleApply(bundle: $bundle) { __typename ...ProblemFields } }`,
  [ProblemFields],
);

export async function apply(client: Client, bundle: object) {
  unwrap((await client.request(Apply, { bundle })).bundleApply, "BundleApplied");
}

/** Case `cN` asks for twice N. Every fourth output is wrong. */
export function doubling(count: number) {
  const numbers = Array.from({ length: count }, (_, place) => place + 1);
  return {
    cases: numbers.map((n) => ({
      id: `c${n}`,
      task: `What is twice ${n}?`,
      expected: `It is ${2 * n}`,
      tags: [n <= 10 ? "small" : "large"],
    })),
    outputs: numbers.map((n) => ({ caseId: `c${n}`, output: `It is ${n % 4 ? 2 * n : -1}` })),
  };
}

export const numberIn = ({ prompt }: ModelCall) => Number(/twice (\d+)/.exec(prompt)?.[1]);

/** The judge marks a wrong output down. */
export const ruling = (call: ModelCall) =>
  verdictFor(call, { correct: numberIn(call) % 4 ? 1 : 0 });

/** The dataset `sums` of 60 cases, the judge `quality` and the harness `agent`. */
export const registry = (models: ModelServer) => ({
  datasets: [{ id: "sums", cases: doubling(60).cases }],
  models: [
    {
      id: "mini",
      provider: "openai",
      model: "scripted",
      baseUrl: models.openaiBaseUrl,
      price: { input: 1, output: 5 },
    },
  ],
  judges: [
    {
      id: "quality",
      kind: "model",
      model: "mini",
      criteria: [
        { id: "correct", description: "Agrees with the expected answer" },
        { id: "tone", description: "Polite and plain" },
      ],
    },
  ],
  harnesses: [{ id: "agent", kind: "model", model: "mini" }],
});

export const recordedRun = (name: string) => ({
  name,
  dataset: "sums",
  outputs: doubling(60).outputs,
  graders: [{ id: "answer-match" }],
  judges: ["quality"],
  cache: false,
});

/** Holds each case's judge call until the test lets that case through. */
export function valve(models: ModelServer) {
  let passes = (_: number) => false;
  const waiting = new Set<() => void>();
  models.reset(async (call) => {
    while (!passes(numberIn(call))) await new Promise<void>((wake) => waiting.add(wake));
    return ruling(call);
  });
  return (allowed: typeof passes) => {
    passes = allowed;
    for (const wake of waiting) wake();
    waiting.clear();
  };
}

/** A server, a scripted provider and a browser for one file of tests. */
export async function startWorld() {
  const [models, installation, browser] = await Promise.all([
    startModelServer({ reply: ruling }),
    createInstallation(),
    launchBrowser(),
  ]);
  const server = await installation.serve();
  const { client } = server.api;
  await apply(client, registry(models));
  return {
    models,
    installation,
    browser,
    server,
    client,
    async open(address: string, options?: BrowserContextOptions) {
      const opened = await newPage(browser, server.api, options);
      await opened.page.goto(address);
      return opened;
    },
    async close() {
      await browser.close();
      await Promise.all([models.close(), installation.close()]);
    },
  };
}

export const caseTable = (page: Page) => page.getByRole("table", { name: "Cases" });

/** The ids of the rows that are rendered, from the top. */
export const caseIds = (page: Page) => caseTable(page).locator("tbody button").allTextContents();

export const card = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });

/** `expect.poll`, with the patience that a busy machine needs. */
export const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 30_000 });

export const textOf = (locator: Locator) => eventually(() => locator.textContent());
