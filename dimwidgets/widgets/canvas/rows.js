// @ts-check
// The selected rows as a table. Only the lines in sight exist, so that thousands cost no more than ten.

/** @import { Stage } from "./stage.js" */

import { element } from "./dom.js";

const LINES = 10;

export class RowTable {
  first = -1;
  /** @type {number | null} */
  marked = null;

  /** @param {Element} parent @param {Stage} stage @param {Int32Array} rows @param {[string, string[]][]} columns */
  constructor(parent, stage, rows, columns) {
    this.stage = stage;
    this.rows = rows;
    this.columns = columns;
    this.node = element("div", "dw-rows", parent, { tabIndex: 0, onscroll: () => this.fill() });
    this.node.style.setProperty("--dw-lines", Math.min(LINES, rows.length) + 1);
    const track = element("div", "", this.node);
    track.style.height = `calc(${rows.length + 1} * var(--dw-line))`;
    const table = element("table", "", track, { onpointerleave: () => stage.pointAt(null) });
    const header = table.createTHead().insertRow();
    for (const [textContent] of columns) element("th", "", header, { textContent, title: textContent });
    this.body = table.createTBody();
    this.fill();
  }

  get lineHeight() {
    return this.node.firstChild.offsetHeight / (this.rows.length + 1) || 1;
  }

  fill() {
    const first = Math.max(0, Math.min(Math.round(this.node.scrollTop / this.lineHeight), this.rows.length - LINES));
    if (first !== this.first) {
      this.first = first;
      this.body.replaceChildren();
      for (const [k, row] of this.rows.subarray(first, first + LINES).entries()) this.addLine(first + k, row);
    }
    for (const line of this.body.rows) line.classList.toggle("dw-marked", line.row === this.marked);
  }

  /** @param {number} index @param {number} row */
  addLine(index, row) {
    const onclick = () => this.stage.send({ type: "click", panel: "map", x: 0, y: 0, row });
    const line = element("tr", "", this.body, { row, onclick, onpointerenter: () => this.stage.pointAt(row) });
    for (const [, cells] of this.columns) element("td", "", line, { textContent: cells[index], title: cells[index] });
  }

  /** Brings a row of the map into sight, and marks it.
   * @param {number | null} row */
  mark(row) {
    if (row === this.marked) return;
    this.marked = row;
    const index = row === null ? -1 : this.rows.indexOf(row);
    if (index >= 0 && (index < this.first || index >= this.first + LINES)) {
      this.node.scrollTop = (index - LINES / 2) * this.lineHeight;
    }
    this.fill();
  }
}
