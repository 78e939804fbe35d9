// @ts-check
// Where labels and thumbnails go, so that none covers another. drawing/placement.py follows the same rules.

/** @typedef {{left: number, top: number, width: number, height: number}} Box */
/**
 * @typedef {object} Items All lengths are in pixels.
 * @property {Float32Array | number[]} points x0, y0, x1, y1, …, the most important first.
 * @property {(index: number) => number} halfWidth
 * @property {(index: number) => number} halfHeight
 * @property {boolean} centred Whether an item's first choice is to cover its point.
 * @property {boolean} beside Whether an item may also sit next to its point.
 * @property {number} gap Between a point and an item next to it.
 * @property {number} required The first so many move aside where the others would be left out.
 * @property {number} originX A required item prefers the side away from here, which keeps a name off its arrow.
 */
/**
 * @typedef {object} Placed
 * @property {number} index
 * @property {number} x The item's centre.
 * @property {number} y
 * @property {number[]} [leader] x0, y0, x1, y1: from the point to the edge of an item that has moved aside.
 */
/**
 * From an item's point, and how far it reaches `across` and `up` from its centre, to its place.
 * @typedef {(index: number, px: number, py: number, across: number, up: number) => Placed | undefined} Placer
 */

const FEW_LABELS = 100; // so few can each look for the side that hides the fewest points
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
];
const SPIRAL_STEPS = 2000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Offsets that wind outwards to a distance of 1, and are densest at the start. */
const SPIRAL = Array.from({ length: SPIRAL_STEPS }, (_, step) =>
  [Math.cos, Math.sin].map((wave) => (wave(step * GOLDEN_ANGLE) * step) / SPIRAL_STEPS),
);

/** @type {(value: number, centre: number, reach: number) => number} */
const keepWithin = (value, centre, reach) => Math.max(centre - reach, Math.min(value, centre + reach));

/** @type {(points: Items["points"], x: number, y: number, halfWidth: number, halfHeight: number) => number} */
function pointsUnder(points, x, y, halfWidth, halfHeight) {
  let count = 0;
  for (let k = 0; k < points.length; k += 2) {
    if (Math.abs(points[k] - x) < halfWidth && Math.abs(points[k + 1] - y) < halfHeight) count++;
  }
  return count;
}

/**
 * Hands out room inside the box, first come first served. Items that are left out are not in the result.
 * @param {Items} items
 * @param {Box} box
 * @param {number[]} reserved The centre, half the width and half the height of each required item of earlier
 *   marks. This mark's are added.
 * @returns {Placed[]}
 */
export function placeItems(
  { points, halfWidth, halfHeight, centred, beside, gap, required, originX },
  box,
  reserved = [],
) {
  const [midX, midY] = [box.left + box.width / 2, box.top + box.height / 2];
  const taken = [...reserved];
  const requiredPoints = points.slice(0, 2 * required);
  const choices = [...(centred ? [[0, 0]] : []), ...(beside ? SIDES : [])];

  /** @type {(x: number, y: number, across: number, up: number) => boolean} */
  function isFree(x, y, across, up) {
    for (let k = taken.length - 4; k >= 0; k -= 4) {
      if (Math.abs(y - taken[k + 1]) < up + taken[k + 3] && Math.abs(x - taken[k]) < across + taken[k + 2])
        return false;
    }
    return true;
  }

  /** @type {(x: number, y: number, across: number, up: number) => boolean} */
  const isInside = (x, y, across, up) =>
    Math.abs(x - midX) + across <= box.width / 2 && Math.abs(y - midY) + up <= box.height / 2;

  /** @type {Placer} */
  function placeOptional(index, px, py, across, up) {
    let sides = choices;
    if (!centred && points.length <= 2 * FEW_LABELS) {
      const hidden = (/** @type {number[]} */ side) =>
        pointsUnder(points, px + side[0] * (across + gap), py + side[1] * (up + gap), across, up + gap / 2);
      sides = [...choices].sort((a, b) => hidden(a) - hidden(b));
    }
    for (let k = 0; k < sides.length; k++) {
      const x = px + sides[k][0] * (across + gap);
      const y = py + sides[k][1] * (up + gap);
      if (!isInside(x, y, across, up) || !isFree(x, y, across, up)) continue;
      if (!pointsUnder(requiredPoints, x, y, across, up + gap)) return { index, x, y };
    }
  }

  /** @type {Placer} */
  function placeRequired(index, px, py, across, up) {
    if (!isInside(px, py, -0.5, -0.5)) return; // a point on the very edge is in view
    const home = centred ? px : px + (px > originX - 0.5 ? 1 : -1) * (across + gap);
    const reach = Math.hypot(box.width, box.height);
    const xAt = (/** @type {number} */ k) => keepWithin(home + reach * SPIRAL[k][0], midX, box.width / 2 - across);
    const yAt = (/** @type {number} */ k) => keepWithin(py + reach * SPIRAL[k][1], midY, box.height / 2 - up);
    const avoided = centred ? requiredPoints.filter((_, k) => k >> 1 !== index) : requiredPoints;
    let step = 0;
    for (; step < SPIRAL_STEPS; step++) {
      const x = xAt(step);
      const y = yAt(step);
      if (isFree(x, y, across, up) && !pointsUnder(avoided, x, y, across + 0.75 * gap, up + 0.75 * gap)) break;
    }
    step %= SPIRAL_STEPS; // in a full box the first: overlapping is better than missing
    const [x, y] = [xAt(step), yAt(step)];
    if (Math.hypot(x - home, y - py) < gap) return { index, x, y };
    return { index, x, y, leader: [px, py, keepWithin(px, x, across), keepWithin(py, y, up)] };
  }

  const placed = [];
  for (let index = 0; 2 * index < points.length; index++) {
    const place = index < required ? placeRequired : placeOptional;
    const item = place(index, points[2 * index], points[2 * index + 1], halfWidth(index), halfHeight(index));
    if (!item) continue;
    placed.push(item);
    taken.push(item.x, item.y, halfWidth(index), halfHeight(index));
    if (index < required) reserved.push(...taken.slice(-4));
  }
  return placed;
}
