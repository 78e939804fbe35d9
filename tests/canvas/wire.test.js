// @ts-check
import assert from "node:assert/strict";
import test from "node:test";

import { Decoder } from "../../dimwidgets/widgets/canvas/wire.js";

const XY = { dtype: "float32", shape: [1, 2], from: 0, to: 8 };

test("an array is read from a buffer at any alignment", () => {
  const bytes = Uint8Array.of(0, ...new Uint8Array(Float32Array.of(1.5, -2).buffer)).subarray(1);
  const { xy } = new Decoder().decode({ scene: { xy: { blob: 0 } }, blobs: { 0: XY } }, bytes);
  assert.deepEqual(
    [[...xy], xy.shape],
    [
      [1.5, -2],
      [1, 2],
    ],
  );
});

test("an array that is not sent again is the one of the scene before", () => {
  const decoder = new Decoder();
  const first = decoder.decode({ scene: { xy: { blob: 0 } }, blobs: { 0: XY } }, new Uint8Array(8));
  assert.equal(decoder.decode({ scene: { xy: { blob: 0 } }, blobs: {} }).xy, first.xy);
});
