// One painter for each kind of mark in plots/marks.py.

import { depthOrder, stampDots } from "./dots.js";
import { imageOf } from "./images.js";

const MANY_DOTS = 300;
const FEW_LABELS = 100; // so few can each look for the side that hides the fewest dots

function dotsIn(pixels, x, y, halfWidth, halfHeight) {
  let count = 0;
  for (let k = 0; k < pixels.length; k += 2) {
    count += Math.abs(pixels[k] - x) < halfWidth && Math.abs(pixels[k + 1] - y) < halfHeight;
  }
  return count;
}

/** Hands out room inside a box, first come first served. */
function floorPlan({ left, top, width, height }) {
  const taken = [];
  return (x, y, halfWidth, halfHeight) => {
    const [x0, y0, x1, y1] = [x - halfWidth, y - halfHeight, x + halfWidth, y + halfHeight];
    if (!(x0 >= left && y0 >= top && x1 <= left + width && y1 <= top + height)) return false;
    for (let k = taken.length - 4; k >= 0; k -= 4) {
      if (x0 < taken[k + 2] && x1 > taken[k] && y0 < taken[k + 3] && y1 > taken[k + 1]) return false;
    }
    return taken.push(x0, y0, x1, y1);
  };
}

function writeWithHalo({ context, theme, scale }, text, x, y) {
  Object.assign(context, { strokeStyle: theme.paper, lineWidth: 3 * scale }).setLineDash([]);
  context.strokeText(text, x, y);
  context.fillText(text, x, y);
}

const PAINTERS = {
  Points(mark, surface, { palette, codes, colourOf }) {
    const { context, viewport, scale } = surface;
    const pixels = viewport.project(mark.xy);
    const held = surface.held;
    if (mark.drag && held?.mark === mark.drag) pixels.set([held.px, held.py], 2 * held.index);
    if (mark.rows || mark.tips || mark.drag) surface.targets.push({ mark, pixels });
    const size = mark.size * scale * (mark.size < 7 ? Math.min(viewport.zoom ** 0.3, 7 / mark.size) : 1);
    if (pixels.length / 2 > MANY_DOTS && !mark.hollow) {
      return stampDots(context, viewport.box, surface.ratio, pixels, size, palette, codes, mark.opacity);
    }
    context.lineWidth = 1.6 * scale;
    for (const k of depthOrder(pixels) ?? Array(pixels.length / 2).keys()) {
      context.fillStyle = context.strokeStyle = colourOf(k);
      context.beginPath();
      context.arc(pixels[2 * k], pixels[2 * k + 1], size / 2, 0, 2 * Math.PI);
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

  Rule(mark, surface) {
    const { context, viewport, scale } = surface;
    const { left, top, width, height } = viewport.box;
    const upright = mark.x !== null;
    context.lineWidth = 1.2 * scale;
    context.setLineDash([5 * scale, 4 * scale]);
    context.translate(upright ? viewport.x(mark.x) : left + width, upright ? top : viewport.y(mark.y));
    if (upright) context.rotate(-Math.PI / 2);
    context.beginPath();
    context.moveTo(0, 0);
    context.lineTo(upright ? -height : -width, 0);
    context.stroke();
    Object.assign(context, { textAlign: "right", textBaseline: upright ? "bottom" : "top" });
    writeWithHalo(surface, mark.text, -3, upright ? -2 : 3);
  },

  Labels(mark, surface, { colourOf }) {
    const { context, viewport, scale, family } = surface;
    const pixels = viewport.project(mark.xy);
    const claim = floorPlan(viewport.box);
    const size = mark.size * scale;
    const font = `${mark.bold ? "bold " : ""}${size}px ${family}`;
    Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
    if (mark.texts.font !== font) {
      Object.assign(mark.texts, { font, widths: mark.texts.map((text) => context.measureText(text).width) });
    }
    mark.texts.forEach((text, k) => {
      const [x, y] = [mark.texts.widths[k] / 2 + 2, size * 0.55];
      const beside = [[x + 4 * scale, 0], [-x - 4 * scale, 0], [0, -y - 5 * scale], [0, y + 5 * scale]];
      const places = mark.centred ? [[0, 0], ...beside] : beside;
      const covered = ([dx, dy]) => dotsIn(pixels, pixels[2 * k] + dx, pixels[2 * k + 1] + dy, x, y + 2 * scale);
      if (k < mark.outward) places.sort((a, b) => (b[0] - a[0]) * mark.xy[2 * k]);
      else if (!mark.centred && mark.texts.length <= FEW_LABELS) places.sort((a, b) => covered(a) - covered(b));
      const place = places.find(([dx, dy]) => claim(pixels[2 * k] + dx, pixels[2 * k + 1] + dy, x, y));
      if (!place) return;
      context.fillStyle = colourOf(k);
      writeWithHalo(surface, text, pixels[2 * k] + place[0], pixels[2 * k + 1] + place[1]);
    });
  },

  Thumbnails(mark, { context, viewport, scale }, { colourOf }) {
    const pixels = viewport.project(mark.xy);
    const claim = floorPlan(viewport.box);
    const [count, rows, columns] = mark.images.shape;
    const [width, height] = [columns, rows].map((side) => (side / Math.max(rows, columns)) * mark.size * scale);
    context.imageSmoothingEnabled = rows > height / 2;
    for (let k = 0; k < count; k++) {
      if (!claim(pixels[2 * k], pixels[2 * k + 1], width / 2 + 2, height / 2 + 2)) continue;
      const [x, y] = [pixels[2 * k] - width / 2, pixels[2 * k + 1] - height / 2];
      context.fillStyle = colourOf(k);
      context.fillRect(x - 2, y - 2, width + 4, height + 4);
      context.drawImage(imageOf(mark.images, k), x, y, width, height);
    }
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
