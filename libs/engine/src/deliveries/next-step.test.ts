import { expect, test } from "vitest";
import { nextStep } from "./next-step.ts";

const hour = 3_600_000;

test.each([
  [null, 0, undefined, { status: "PENDING", retryInMs: 1000, setAside: false }],
  [503, 60_000, undefined, { status: "PENDING", retryInMs: 15_000, setAside: false }],
  [429, 0, 30_000, { status: "PENDING", retryInMs: 30_000, setAside: false }],
  [429, 0, 1000 * hour, { status: "PENDING", retryInMs: hour }],
  [400, 71 * hour, undefined, { status: "PENDING", retryInMs: hour, setAside: true }],
  [500, 72 * hour, undefined, { status: "FAILED", retryInMs: null }],
  [410, 0, undefined, { status: "FAILED", retryInMs: null }],
])("the answer %s after %s ms, asking for %s", (responseStatus, waitedMs, askedMs, expected) => {
  expect(nextStep({ responseStatus, error: "no", askedMs }, waitedMs)).toMatchObject(expected);
});
