import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Turns } from "./turns.ts";

function queue(turns) {
  const started = new Map();
  const ask = (name, weight, signal) =>
    turns.take(name[0], weight, signal).then((turn) => started.set(name, turn));
  const names = () => setImmediate().then(() => [...started.keys()]);
  return { started, ask, names };
}

test("a key past its share holds nobody else up", async () => {
  const { started, ask, names } = queue(new Turns(4, 2));
  for (const name of ["a1", "a2", "a3", "b1"]) void ask(name, 1);
  expect(await names()).toEqual(["a1", "a2", "b1"]);
  started.get("a1").end();
  started.get("a1").end();
  void ask("a4", 1);
  expect(await names()).toEqual(["a1", "a2", "b1", "a3"]);
});

test("light ones do not pass a heavy one, until it gives up", async () => {
  const { ask, names } = queue(new Turns(4));
  const leaving = new AbortController();
  void ask("a", 1);
  const heavy = ask("b", 100, leaving.signal);
  void ask("c", 1);
  expect(await names()).toEqual(["a"]);
  leaving.abort(new Error("left"));
  await expect(heavy).rejects.toThrow("left");
  expect(await names()).toEqual(["a", "c"]);
});
