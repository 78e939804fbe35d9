// @ts-check
import assert from "node:assert/strict";
import test from "node:test";

import { placeItems } from "../../dimwidgets/widgets/canvas/placement.js";

const BOX = { left: 0, top: 0, width: 300, height: 200 };

/** Twelve labels of 40 × 12 pixels, all for one spot.
 * @param {number} required */
function crowd(required) {
  const points = Array.from({ length: 24 }, (_, k) => (k % 2 ? 100 : 150));
  const size = { halfWidth: () => 20, halfHeight: () => 6 };
  return placeItems({ points, ...size, centred: false, beside: true, gap: 4, required, originX: 0 }, BOX, []);
}

test("labels that find no free side are left out, the least important first", () => {
  const indices = crowd(0).map(({ index }) => index);
  assert.ok(indices.length >= 2 && indices.length <= 4);
  assert.deepEqual(indices, [...indices.keys()]);
});

test("required labels all get a place of their own inside the box", () => {
  const placed = crowd(12);
  assert.equal(placed.length, 12);
  for (const [k, { x, y, leader }] of placed.entries()) {
    assert.ok(x >= 20 && x <= 280 && y >= 6 && y <= 194);
    assert.ok(placed.slice(0, k).every((other) => Math.abs(other.x - x) >= 40 || Math.abs(other.y - y) >= 12));
    assert.equal(Boolean(leader), k > 0);
  }
});
