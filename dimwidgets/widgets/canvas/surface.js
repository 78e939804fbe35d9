// One panel on one canvas.

import { drawAxes, plotBox } from "./axes.js";
import { element, update } from "./dom.js";
import { fillHeading } from "./legend.js";
import { paint } from "./marks.js";
import { Viewport } from "./viewport.js";

const BASE_FONT = 12;
const GRAB_RADIUS = 10;

export class Surface {
  viewport = new Viewport();
  targets = []; // the Points that answer to the pointer, with their pixels
  held = null; // the point being dragged, drawn under the pointer before Python has heard of it
  lasso = null;
  width = 0;
  height = 0;

  constructor() {
    this.node = element("div", "dw-panel");
    this.heading = element("div", "dw-heading", this.node);
    this.holder = element("div", "dw-holder", this.node);
    this.canvas = element("canvas", "", this.holder, { role: "img" });
    this.context = this.canvas.getContext("2d", { willReadFrequently: true });
  }

  show(panel, isMainMap) {
    if (panel.name !== this.panel?.name) this.viewport = new Viewport();
    this.panel = panel;
    this.isMainMap = isMainMap;
    update(this.node.style, { flexGrow: String(panel.height) });
    update(this.canvas, { className: isMainMap ? "dw-map" : "dw-plot", ariaLabel: panel.title || panel.name || "plot" });
    fillHeading(this.heading, panel);
  }

  /** Returns whether the view is still gliding towards its limits. */
  draw({ theme, family, em, turn }) {
    const { canvas, context, panel, viewport, width, height } = this;
    const ratio = window.devicePixelRatio;
    const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
    if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
    Object.assign(this, { theme, family, em, ratio, scale: em / BASE_FONT, targets: [] });
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(context, { font: `${em}px ${family}`, fillStyle: theme.paper }).fillRect(0, 0, width + 1, height + 1);
    const box = plotBox(context, panel, width, height, em);
    if (box.width < 2 || box.height < 2) return false;
    const gliding = viewport.approach(panel);
    viewport.place(panel, box, turn);
    drawAxes(this);
    this.clipped(() => panel.marks.forEach((mark) => paint(mark, this)));
    return gliding;
  }

  clipped(draw) {
    const { context, viewport: { box } } = this;
    context.save();
    context.beginPath();
    context.rect(box.left, box.top, box.width, box.height);
    context.clip();
    draw();
    context.restore();
  }

  /** Drawn after every panel's marks, as only then is it known which row is under the pointer. */
  drawPointerMarks(hoveredRow) {
    const { context, scale } = this;
    if (!this.targets.length || (hoveredRow === null && !this.lasso)) return;
    this.clipped(() => {
      Object.assign(context, { strokeStyle: this.theme.ink, lineWidth: 2 * scale });
      for (const { mark, pixels } of this.targets) {
        const k = mark.rows?.indexOf(hoveredRow) ?? -1;
        context.beginPath();
        if (k >= 0) context.arc(pixels[2 * k], pixels[2 * k + 1], (mark.size / 2 + 4) * scale, 0, 2 * Math.PI);
        context.stroke();
      }
      context.setLineDash([4, 3]);
      if (this.lasso) context.stroke(this.lasso);
    });
  }

  /** The point under a pixel; of two as near, the one drawn later.
   * @returns {import("./types.js").Hit | null} */
  pick(px, py) {
    let [found, best] = [null, (GRAB_RADIUS * this.scale) ** 2];
    for (const { mark, pixels } of this.targets) {
      for (let k = 0; k < pixels.length; k += 2) {
        const distance = (pixels[k] - px) ** 2 + (pixels[k + 1] - py) ** 2;
        if (distance <= best) [found, best] = [{ mark, index: k / 2, row: mark.rows?.[k / 2] ?? null }, distance];
      }
    }
    return found;
  }

  rowsInside(path) {
    const rows = new Set();
    for (const { mark, pixels } of this.targets) {
      mark.rows?.forEach((row, k) => {
        if (this.context.isPointInPath(path, pixels[2 * k] * this.ratio, pixels[2 * k + 1] * this.ratio)) rows.add(row);
      });
    }
    return [...rows];
  }
}
