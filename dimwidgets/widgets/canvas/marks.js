// One painter for each kind of mark in drawing/marks.py.

import { drawingOrder, stampDots } from "./dots.js";
import { imageOf } from "./images.js";
import { placeItems } from "./placement.js";

const MANY_DOTS = 300;
const reservedIn = new WeakMap(); // the room that required items hold in a plotting box, which lasts one drawing

/** Draws the items that find room, last to first, so that a leader line passes under the more important ones. */
function drawPlaced({ context, viewport, scale }, items, colourOf, drawItem) {
  const { box } = viewport;
  if (!reservedIn.has(box)) reservedIn.set(box, []);
  const placed = placeItems({ gap: 4 * scale, originX: viewport.x(0), ...items }, box, reservedIn.get(box));
  context.setLineDash([]);
  for (const { index, x, y, leader } of placed.reverse()) {
    context.fillStyle = colourOf(index);
    if (leader) {
      Object.assign(context, { strokeStyle: colourOf(index), lineWidth: 0.5 * scale }).beginPath();
      context.moveTo(leader[0], leader[1]);
      context.lineTo(leader[2], leader[3]);
      context.stroke();
    }
    drawItem(index, x, y);
  }
}

function writeLabels({ texts, size, bold, centred, required }, anchors, surface, colourOf) {
  const { context, viewport, theme, scale, family } = surface;
  const font = `${bold ? "bold " : ""}${size * scale}px ${family}`;
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
  if (texts.font !== font) {
    const lines = texts.map((text) => String(text).split("\n"));
    const widths = lines.map((parts) => Math.max(...parts.map((line) => context.measureText(line).width)));
    Object.assign(texts, { font, lines, widths });
  }
  const { lines, widths } = texts;
  const lineHeight = 1.1 * size * scale;
  const widest = viewport.box.width - 4; // a required label is squeezed to this
  const halfWidth = (k) => (k < required ? Math.min(widths[k], widest) : widths[k]) / 2 + 2;
  const halfHeight = (k) => (lines[k].length * lineHeight) / 2;
  drawPlaced(surface, { ...anchors, halfWidth, halfHeight, centred, beside: true, required }, colourOf, (k, x, y) => {
    context.strokeStyle = theme.paper;
    context.lineWidth = 3 * scale;
    lines[k].forEach((line, row) => {
      const middle = y - halfHeight(k) + (row + 0.5) * lineHeight;
      context.strokeText(line, x, middle, widest);
      context.fillText(line, x, middle, widest);
    });
  });
}

const PAINTERS = {
  Points(mark, surface, { palette, codes, colourOf }) {
    const { context, viewport, scale } = surface;
    const pixels = viewport.project(mark.xy);
    const held = surface.held;
    if (mark.drag && held?.mark === mark.drag) pixels.set([held.px, held.py], 2 * held.index);
    if (mark.rows || mark.tips || mark.drag) surface.targets.push({ mark, pixels });
    const size = mark.size * scale * (mark.size < 7 ? Math.min(viewport.zoom ** 0.3, 7 / mark.size) : 1);
    const sizeOf = (k) => (mark.sizes ? (size * mark.sizes[k]) / mark.size : size);
    const order = drawingOrder(mark, pixels);
    if (order.length > MANY_DOTS && !mark.hollow) {
      return stampDots(context, viewport.box, surface.ratio, pixels, order, sizeOf, palette, codes, mark.opacity);
    }
    context.lineWidth = 1.6 * scale;
    for (const k of order) {
      context.fillStyle = context.strokeStyle = colourOf(k);
      context.beginPath();
      context.arc(pixels[2 * k], pixels[2 * k + 1], sizeOf(k) / 2, 0, 2 * Math.PI);
      mark.hollow ? context.stroke() : context.fill();
    }
  },

  Line(mark, { context, viewport }) {
    const pixels = viewport.project(mark.xy);
    context.beginPath();
    for (let k = 0, joined = false; k < pixels.length; k += 2) {
      joined ? context.lineTo(pixels[k], pixels[k + 1]) : context.moveTo(pixels[k], pixels[k + 1]);
      joined = Number.isFinite(pixels[k] + pixels[k + 1]);
    }
    context.stroke();
  },

  Segments(mark, { context, viewport, scale }, { colourOf }) {
    const [starts, ends] = [viewport.project(mark.start), viewport.project(mark.end)];
    for (let k = 0; k < starts.length; k += 2) {
      const [x, y, dx, dy] = [ends[k], ends[k + 1], ends[k] - starts[k], ends[k + 1] - starts[k + 1]];
      const length = Math.hypot(dx, dy);
      const head = mark.arrows && length ? Math.min(1, ((6 + 2 * mark.width) * scale) / length) : 0;
      context.fillStyle = context.strokeStyle = colourOf(k / 2);
      context.beginPath();
      context.moveTo(starts[k], starts[k + 1]);
      context.lineTo(x - head * dx, y - head * dy);
      context.stroke();
      if (!head) continue;
      context.beginPath();
      context.moveTo(x, y);
      for (const side of [-0.4, 0.4]) context.lineTo(x - head * (dx + side * dy), y - head * (dy - side * dx));
      context.fill();
    }
  },

  Polygons(mark, { context, viewport }, { colourOf }) {
    const pixels = viewport.project(mark.corners);
    const [count, corners] = mark.corners.shape;
    for (let k = 0; k < count; k++) {
      context.fillStyle = colourOf(k);
      context.beginPath();
      for (let at = 2 * k * corners; at < 2 * (k + 1) * corners; at += 2) context.lineTo(pixels[at], pixels[at + 1]);
      context.fill();
    }
  },

  Rule(mark, surface, { colourOf }) {
    const { context, viewport, scale } = surface;
    const { left, top, width, height } = viewport.box;
    const upright = mark.x !== null;
    const [x, y] = upright ? [viewport.x(mark.x), top] : [left + width, viewport.y(mark.y)];
    context.lineWidth = 1.2 * scale;
    context.setLineDash([5 * scale, 4 * scale]);
    context.beginPath();
    context.moveTo(x, y);
    context.lineTo(upright ? x : left, upright ? top + height : y);
    context.stroke();
    if (!mark.text) return;
    // The text goes at the rule's end, on the side with more room.
    const points = [upright ? x : x - 1, y + (y < top + height / 2 ? 9 : -9) * scale];
    const anchors = { points, originX: x < left + width / 2 ? -Infinity : Infinity };
    writeLabels({ texts: [mark.text], size: 12, centred: false, required: 1 }, anchors, surface, colourOf);
  },

  Labels(mark, surface, { colourOf }) {
    writeLabels(mark, { points: surface.viewport.project(mark.xy) }, surface, colourOf);
  },

  Thumbnails(mark, surface, { colourOf }) {
    const { context, viewport, scale } = surface;
    const [, rows, columns] = mark.images.shape;
    const [width, height] = [columns, rows].map((side) => (side / Math.max(rows, columns)) * mark.size * scale);
    const sizes = { halfWidth: () => width / 2 + 2, halfHeight: () => height / 2 + 2 };
    const items = { points: viewport.project(mark.xy), ...sizes, centred: true, beside: false, required: mark.required };
    context.imageSmoothingEnabled = rows > height / 2;
    drawPlaced(surface, items, colourOf, (k, x, y) => {
      context.fillRect(x - width / 2 - 2, y - height / 2 - 2, width + 4, height + 4);
      context.drawImage(imageOf(mark.images, k), x - width / 2, y - height / 2, width, height);
    });
  },

  Picture(mark, { context, viewport }, { palette, codes }) {
    const [left, right, bottom, top] = mark.extent.map((value, k) => (k < 2 ? viewport.x : viewport.y)(value));
    context.imageSmoothingEnabled = false;
    context.drawImage(imageOf(mark.pixels, 0, codes ? palette : null), left, top, right - left, bottom - top);
  },
};

export function paint(mark, surface) {
  const { context, theme, scale } = surface;
  const palette = (mark.colour.palette ?? [mark.colour]).map((colour) => theme[colour] ?? colour);
  const codes = mark.colour.codes;
  context.save();
  context.globalAlpha = mark.opacity;
  context.fillStyle = context.strokeStyle = palette[0];
  context.lineWidth = (mark.width ?? 1) * scale;
  context.lineJoin = "round";
  if (mark.dashed) context.setLineDash([5 * scale, 4 * scale]);
  PAINTERS[mark.kind](mark, surface, { palette, codes, colourOf: (k) => palette[codes ? codes[k] : 0] });
  context.restore();
}
