import { Client, fetchExchange } from "urql";
import { expect, onTestFinished, test, vi } from "vitest";
import { refresh, refreshExchange } from "./refresh.ts";

/** A query on a page, whose requests the test answers one by one. */
function show(context = {}) {
  const [requests, results] = [[], []];
  const fetch = () => new Promise((resolve, reject) => requests.push({ resolve, reject }));
  const client = new Client({
    url: "http://test/",
    fetch,
    exchanges: [refreshExchange, fetchExchange],
  });
  const { unsubscribe } = client
    .query("{ n }", {}, context)
    .subscribe(({ data, error, stale }) => stale || results.push([data?.n, Boolean(error)]));
  onTestFinished(unsubscribe);
  const asked = (count) => vi.waitFor(() => expect(requests).toHaveLength(count), { interval: 5 });
  async function answer(n) {
    await asked(n);
    requests[n - 1].resolve(Response.json({ data: { n } }));
    await vi.waitFor(() => expect(results).toHaveLength(n), { interval: 5 });
  }
  return { requests, results, asked, answer };
}

test("changes during a read are covered by one more read", async () => {
  const { asked, answer, results } = show();
  await asked(1);
  refresh();
  refresh();
  await answer(1);
  await answer(2);
  expect(results).toEqual([
    [1, false],
    [2, false],
  ]);
});

test("a read that fails keeps the data before it", async () => {
  const { asked, answer, requests, results } = show();
  await answer(1);
  refresh();
  await asked(2);
  requests[1].reject(new TypeError("Failed to fetch"));
  await expect
    .poll(() => results)
    .toEqual([
      [1, false],
      [1, true],
    ]);
});
