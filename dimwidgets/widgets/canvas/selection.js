// @ts-check
// What is known of the selected rows: the columns that set them apart, their mean picture, and their table.

/** @import { Stage } from "./stage.js" */
/** @import { Difference, Selection } from "./types.js" */

import { element, update } from "./dom.js";
import { imageOf } from "./images.js";
import { RowTable } from "./rows.js";

const NO_OVERLAP = 99.9; // records/contrast.py stops at 100
const EFFECT = "The difference of the two means, in standard deviations";

export class SelectionPanel {
  /** @type {Map<string, HTMLElement>} */
  buttons = new Map();
  /** @type {RowTable | null} */
  table = null;
  /** @type {number | undefined} */
  key;

  /** @param {Stage} stage */
  constructor(stage) {
    this.stage = stage;
    this.node = element("fieldset", "dw-selection", stage.node, { hidden: true });
  }

  /** @param {Selection | null} selection */
  show(selection) {
    update(this.node, { hidden: !selection });
    if (selection?.key !== this.key) {
      this.key = selection?.key;
      this.node.replaceChildren();
      this.buttons.clear();
      this.table = this.stage.listedRow = null;
      if (selection) this.fill(selection);
    }
    for (const [name, button] of this.buttons) update(button, { ariaPressed: String(name === selection?.colour) });
  }

  /** @param {Selection} selection */
  fill({ heading, is_pinned, cohesion, differences, images, rows, table }) {
    const bar = element("div", "dw-bar", this.node);
    element("span", "dw-title", bar, { textContent: heading });
    if (rows) this.addButton(bar, "Pin", "Keep this group, to contrast the next with it", { type: "pin" });
    if (is_pinned) this.addButton(bar, "Unpin", "Contrast with all other rows", { type: "unpin" });
    if (!rows) return;
    this.addButton(bar, "Save rows", "As CSV, with every column", { type: "save", format: "selection.csv" });
    this.addButton(bar, "Clear", "Select nothing", { type: "lasso", rows: [] });
    element("div", "dw-cohesion", this.node, { textContent: cohesion });
    const body = element("div", "dw-answers", this.node);
    const [contrast, other] = [element("div", "dw-contrast", body), is_pinned ? "pinned" : "the rest"];
    if (images) addImages(contrast, images);
    if (differences.length) this.addRanking(contrast, differences, other);
    this.table = new RowTable(body, this.stage, rows, table);
  }

  /** @param {Element} parent @param {string} textContent @param {string} title @param {import("./types.js").Request} request */
  addButton(parent, textContent, title, request) {
    const onclick = () => {
      this.stage.node.focus({ preventScroll: true }); // the answer may replace this button
      this.stage.send(request);
    };
    return element("button", "dw-button", parent, { type: "button", textContent, title, onclick });
  }

  /** @param {Element} parent @param {Difference[]} differences @param {string} other */
  addRanking(parent, differences, other) {
    const grid = element("div", "dw-ranking", parent);
    element("span", "dw-muted", grid, { textContent: "set apart by" });
    element("span", "dw-muted dw-effect", grid, { textContent: "effect", title: EFFECT });
    const key = element("span", "dw-muted dw-key", grid);
    for (const [k, text] of ["selected", other].entries()) {
      element("i", `dw-swatch dw-bars-${k}`, key).after(`${text} `);
    }
    for (const { name, effect, text, bars, span } of differences) {
      this.buttons.set(name, this.addButton(grid, name, `Colour the map by ${name}`, { type: "colour", name }));
      const size = `${effect > 0 ? "+" : "−"}${Math.abs(effect) < NO_OVERLAP ? Math.abs(effect).toFixed(1) : "∞"}`;
      element("span", "dw-effect", grid, { textContent: size });
      addBars(element("span", "dw-bars", grid, { title: span, role: "img", ariaLabel: span }), bars);
      element("span", "dw-reading", grid, { textContent: text, title: text });
    }
  }
}

/** Two histograms: the group's stands on the middle line, and the other hangs from it.
 * @param {Element} parent @param {number[][]} bars */
function addBars(parent, bars) {
  const tallest = Math.max(...bars.flat());
  for (const [k, shares] of bars.entries()) {
    const line = element("span", "", parent);
    for (const share of shares) element("i", `dw-bars-${k}`, line).style.height = `${(100 * share) / tallest}%`;
  }
}

/** @param {Element} parent @param {[string, Uint8Array][]} images */
function addImages(parent, images) {
  const strip = element("div", "dw-means", parent);
  for (const [textContent, pixels] of images) {
    const [figure, image] = [element("figure", "", strip), imageOf(pixels)];
    const properties = { width: image.width, height: image.height, role: "img", ariaLabel: textContent };
    element("canvas", "", figure, properties).getContext("2d").drawImage(image, 0, 0);
    element("figcaption", "dw-muted", figure, { textContent });
  }
}
