// @ts-check
import assert from "node:assert/strict";
import test from "node:test";

import { DURATION, Glide } from "../../dimwidgets/widgets/canvas/glide.js";

/** @param {number[]} values */
const points = (...values) => ({
  kind: "Points",
  xy: Object.assign(Float32Array.from(values), { shape: [values.length / 2, 2] }),
});
/** @param {Float32Array} array */
const copy = (array) => array.slice();
/** @param {Glide} glide @param {ReturnType<typeof points>} mark @param {number} now */
function drawn(glide, { xy }, now) {
  glide.advance(now);
  return [...glide.holdBack(xy, copy(xy))];
}

test("a mark moves in the first drawing and ends on its place", () => {
  const [glide, mark] = [new Glide(), points(100, 7)];
  glide.aim([points(0, NaN)], [mark], copy, 0);
  const [x, y] = drawn(glide, mark, 0);
  assert.ok(x > 5 && x < 20);
  assert.equal(y, 7);
  assert.deepEqual(drawn(glide, mark, DURATION), [100, 7]);
  assert.equal(glide.advance(DURATION), false);
});

test("a mark of another kind or shape does not glide", () => {
  assert.equal(new Glide().aim([points(0, 0)], [points(1, 1, 2, 2)], copy, 0), false);
  assert.equal(new Glide().aim([points(0, 0)], [{ ...points(1, 1), kind: "Line" }], copy, 0), false);
});

test("a ring on an unchanged map jumps to its new row", () => {
  const [glide, ring] = [new Glide(), points(9, 9)];
  glide.aim([points(0, 0, 9, 9), points(0, 0)], [points(0, 0, 9, 9), ring], copy, 0);
  assert.deepEqual(drawn(glide, ring, 0), [9, 9]);
});

test("the same map sent again neither stops a glide nor prolongs it", () => {
  const [glide, mark, again] = [new Glide(), points(100, 0), points(100, 0)];
  glide.aim([points(0, 0)], [mark], copy, 0);
  const midway = drawn(glide, mark, 100);
  glide.aim([mark], [again], copy, 100);
  assert.deepEqual(drawn(glide, again, 100), midway);
});
