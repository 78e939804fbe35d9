// @ts-check
// What is known of the point under the pointer.

/** @import { Facts, Hit } from "./types.js" */

import { element, refill, update } from "./dom.js";
import { imageOf } from "./images.js";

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
