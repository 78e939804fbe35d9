// @ts-check
// What is known of the point under the pointer.

/** @import { Coordinates, Facts, Hit } from "./types.js" */

import { element, refill, update } from "./dom.js";
import { imageOf } from "./images.js";

/** How many points lie where this one does, to the precision at which they were sent.
 * @param {Coordinates} xy @param {number} index */
function countAt(xy, index) {
  const [count, width] = xy.shape;
  const own = xy.slice(index * width, (index + 1) * width);
  const slack = 1e-7 * Math.hypot(...own) + 1e-14;
  let found = 0;
  for (let k = 0; k < count; k++) found += +own.every((value, axis) => Math.abs(xy[k * width + axis] - value) <= slack);
  return found;
}

export class Tooltip {
  /** @type {Facts["images"]} */
  images;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.parent = parent;
    this.node = element("div", "dw-tooltip", parent, { hidden: true });
  }

  hide() {
    update(this.node, { hidden: true });
  }

  /** @param {Hit} hit @param {Facts} facts @param {{x: number, y: number}} at */
  show({ mark, index, row }, { names, labels, images }, at) {
    const { node } = this;
    const lines = row === null ? [mark.tips?.[index]] : [names?.[row] ?? `row ${row}`, labels?.[row]];
    const others = mark.sizes ? countAt(mark.xy, index) - 1 : 0;
    if (others) lines.push(`and ${others.toLocaleString("en")} more on this point`);
    update(node, { hidden: !lines[0] });
    if (node.hidden) return;
    if (images !== this.images) node.signature = null;
    this.images = images;
    refill(node, [row, lines], () => {
      if (images && row !== null) {
        const image = imageOf(images, row);
        const canvas = element("canvas", "", node, { width: image.width, height: image.height });
        canvas.getContext("2d").drawImage(image, 0, 0);
      }
      for (const textContent of lines.filter(Boolean)) element("div", "", node, { textContent });
    });
    const box = this.parent.getBoundingClientRect();
    const [x, y] = [at.x - box.left, at.y - box.top];
    const left = x + 14 + node.offsetWidth > box.width ? x - 14 - node.offsetWidth : x + 14;
    update(node.style, { left: `${left}px`, top: `${Math.max(0, y - node.offsetHeight - 6)}px` });
  }
}
