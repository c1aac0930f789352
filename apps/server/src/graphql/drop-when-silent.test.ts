import { EventEmitter } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { dropWhenSilent } from "./drop-when-silent.ts";

afterEach(() => vi.useRealTimers());

function connection(bytesWritten = 0, paused = false) {
  vi.useFakeTimers();
  const socket = Object.assign(new EventEmitter(), { ping: vi.fn(), terminate: vi.fn() });
  const stream = Object.assign(new EventEmitter(), { bytesWritten });
  dropWhenSilent(socket, stream, () => paused);
  const isCutAfter = (seconds) => {
    vi.advanceTimersByTime(seconds * 1000);
    return socket.terminate.mock.calls.length > 0;
  };
  return { socket, stream, isCutAfter };
}

test("a client that does not answer is cut in half a minute", () => {
  const { isCutAfter } = connection();
  expect([isCutAfter(29), isCutAfter(2)]).toEqual([false, true]);
});

test("a client that is still sending a message is not", () => {
  const { stream, isCutAfter } = connection();
  for (let n = 0; n < 100; n++) {
    stream.emit("data");
    expect(isCutAfter(10)).toBe(false);
  }
  expect(isCutAfter(30)).toBe(true);
});

test("nor is one that the server does not read", () => {
  expect(connection(0, true).isCutAfter(1000)).toBe(false);
});

test("a client has five minutes to take a large message", () => {
  const { isCutAfter } = connection(8e6);
  expect([isCutAfter(299), isCutAfter(20)]).toEqual([false, true]);
});

test("once it has taken it, it must answer as quickly as any other", () => {
  const { socket, stream, isCutAfter } = connection(8e6);
  expect(isCutAfter(200)).toBe(false);
  stream.emit("data");
  socket.emit("pong");
  expect(isCutAfter(31)).toBe(true);
});
