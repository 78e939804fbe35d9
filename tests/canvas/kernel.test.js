// @ts-check
import assert from "node:assert/strict";
import { mock, test } from "node:test";

import { PATIENCE, SILENCE, Watchdog } from "../../dimwidgets/widgets/canvas/kernel.js";

mock.timers.enable();

function watch() {
  const ping = mock.fn();
  const watchdog = new Watchdog(ping, () => {});
  watchdog.expect();
  return { watchdog, pings: () => ping.mock.callCount() };
}

function runOutOfPatience() {
  mock.timers.tick(SILENCE);
  mock.timers.tick(PATIENCE);
}

test("an answered ping is the last", () => {
  const { watchdog, pings } = watch();
  mock.timers.tick(SILENCE);
  watchdog.hear("ping");
  runOutOfPatience();
  assert.deepEqual([pings(), watchdog.isWaiting], [1, false]);
});

test("a steady stream of answers needs no ping", () => {
  const { watchdog, pings } = watch();
  for (let frame = 0; frame < 100; frame++) {
    mock.timers.tick(16);
    watchdog.hear("pull");
  }
  assert.equal(pings(), 0);
});

test("the answer to one request does not vouch for the next", () => {
  const { watchdog } = watch();
  runOutOfPatience();
  assert.equal(watchdog.isWaiting, true);
  watchdog.hear("click");
  assert.equal(watchdog.isWaiting, false);
  runOutOfPatience();
  assert.equal(watchdog.isWaiting, true);
});
