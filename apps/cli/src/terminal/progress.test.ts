import { afterEach, expect, test, vi } from "vitest";
import { startProgress } from "./progress.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test.each([
  [{}, "20/100 settled, about 80 s left\n"],
  [{ mayStop: true }, "20/100 settled, about 80 s left at most\n"],
  [{ waiting: "Waiting for a worker. Start one." }, "20/100 settled. Waiting for a worker\n"],
])("a log's line of progress, with the outlook %j", (outlook, line) => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  const progress = startProgress();
  progress.show(10, 100, outlook);
  vi.advanceTimersByTime(10_000);
  progress.show(20, 100, outlook);
  expect(write.mock.calls).toEqual([[line]]);
});
