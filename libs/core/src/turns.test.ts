import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { Turns } from "./turns.ts";

/** A name's first letter is its key. */
function queue(turns) {
  const ends = new Map();
  const events = [];
  return {
    ask(name, weight = 1) {
      ends.set(name, new AbortController());
      turns.take(name[0], weight, ends.get(name).signal).then(
        () => events.push(name),
        () => events.push(`${name} left`),
      );
    },
    end: (name) => ends.get(name).abort(),
    events: () => setImmediate(events),
  };
}

test("a key past its share holds nobody else up", async () => {
  const { ask, end, events } = queue(new Turns(4, 2));
  for (const name of ["a1", "a2", "a3", "a4", "b1"]) ask(name);
  expect(await events()).toEqual(["a1", "a2", "b1"]);
  end("a1");
  expect(await events()).toEqual(["a1", "a2", "b1", "a3"]);
});

test("light ones do not pass a heavy one, until it gives up", async () => {
  const { ask, end, events } = queue(new Turns(4));
  ask("a");
  ask("b", 100);
  ask("c");
  expect(await events()).toEqual(["a"]);
  end("b");
  expect(await events()).toEqual(["a", "b left", "c"]);
});
