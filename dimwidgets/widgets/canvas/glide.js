// @ts-check
// Marks on their way from where one scene drew them to where the next has them. The way is measured in
// pixels, as two maps need share no scale.

/** @import { Coordinates, Mark } from "./types.js" */

export const DURATION = 300; // ms
const HEAD_START = 1000 / 60; // so that the very first drawing has moved

/** @param {Mark} mark @returns {Coordinates[]} */
const arraysOf = (mark) => [mark.xy, mark.start, mark.end, mark.corners].filter(Boolean);
/** @param {Mark} mark */
const formOf = (mark) => `${mark.kind} ${arraysOf(mark)[0]?.shape}`;
/** @param {Coordinates[]} pair */
const isUnchanged = ([old, now]) => old === now || old.every((value, k) => Object.is(value, now[k]));

/** Each array of `marks` after its forerunner: that of the next earlier mark of the same kind and shape.
 * @param {Mark[]} before @param {Mark[]} marks */
function pairUp(before, marks) {
  const spare = [...before];
  return marks.flatMap((mark) => {
    const at = spare.findIndex((old) => formOf(old) === formOf(mark));
    return at < 0 ? [] : arraysOf(spare.splice(at, 1)[0]).map((old, k) => [old, arraysOf(mark)[k]]);
  });
}

/** The map itself, as against the rings and lines that a click puts on it.
 * @param {Mark[]} marks */
function mapOf(marks) {
  const rows = marks.filter((mark) => mark.rows);
  return (rows.length ? rows : marks).flatMap(arraysOf).sort((a, b) => b.length - a.length)[0];
}

export class Glide {
  /** The pixels that each array sets out from.
   * @type {Map<Coordinates, Float32Array>} */
  origins = new Map();
  start = 0;
  remaining = 0; // the share of the way

  /** Sets out if the map has changed, and says so. Otherwise a glide under way goes on.
   * @param {Mark[]} before @param {Mark[]} marks @param {(old: Coordinates) => Float32Array} drawnAt @param {number} now */
  aim(before, marks, drawnAt, now) {
    const [pairs, map] = [pairUp(before, marks), mapOf(marks)];
    const hasMoved = pairs.some((pair) => pair[1] === map && !isUnchanged(pair));
    const origins = new Map();
    for (const [old, array] of pairs) {
      if (hasMoved) origins.set(array, drawnAt(old));
      else if (this.origins.has(old) && isUnchanged([old, array])) origins.set(array, this.origins.get(old));
    }
    this.origins = origins;
    if (hasMoved) this.start = now - HEAD_START;
    return hasMoved;
  }

  /** Says whether there is further to go.
   * @param {number} now */
  advance(now) {
    this.remaining = Math.max(0, 1 - (now - this.start) / DURATION) ** 2;
    if (!this.remaining) this.origins.clear();
    return this.origins.size > 0;
  }

  /** Moves `pixels`, the places that `array` is bound for, back to where it is by now.
   * @param {Coordinates} array @param {Float32Array} pixels */
  holdBack(array, pixels) {
    const origin = this.origins.get(array);
    if (!origin) return pixels;
    for (let k = 0; k < pixels.length; k++) {
      const way = origin[k] - pixels[k];
      if (Number.isFinite(way)) pixels[k] += this.remaining * way;
    }
    return pixels;
  }
}
