import { fleissKappa } from "@scorecast/core";
import { expect, test } from "vitest";
import { comparableVotes } from "./votes.ts";

const between = (labels, outputs) =>
  fleissKappa(
    comparableVotes(
      outputs.map((votes) => votes.split(" ")),
      { labels: labels?.map((label, value) => ({ label, value })) },
    ),
  );
const byChance = (yes, no) => [`${yes} ${yes}`, `${yes} ${no}`, `${no} ${yes}`, `${no} ${no}`];

test("people who agree only by chance have a kappa of 0, whatever else some outputs are called", () => {
  const none = { outputs: 4, agreement: 0.5, kappa: 0 };
  const tone = ["cold", "warm"];
  expect(between(tone, [...byChance("warm", "cold"), "pass pass"])).toMatchObject(none);
  expect(between(tone, [...byChance("pass", "fail"), "warm warm"])).toMatchObject(none);
  expect(between(undefined, byChance("pass", "fail"))).toMatchObject(none);
});

test("one judgement in two vocabularies is no disagreement", () => {
  expect(between(["cold", "warm"], ["warm pass", "cold fail"])).toBeNull();
  expect(between(["no", "yes"], ["yes pass", "no fail"])).toMatchObject({ kappa: 1 });
});
