// From a panel's coordinates to pixels: following, zooming, panning and turning.

import { Glide } from "./glide.js";

const GROW = 0.5; // the share of the way to the new limits covered in one screen refresh
const SHRINK = 0.15;
const JUMP = 3; // limits that change by more than this factor are not followed but taken at once

export class Viewport {
  limits = null; // left, right, bottom, top; logarithms on a log axis
  zoom = 1;
  pan = [0, 0]; // in shares of the box, so that it survives a growing map
  frozen = false;
  glide = new Glide();

  /** Takes the marks and the limits a step towards the panel's, and says whether there is further to go. */
  approach(panel) {
    const [before, now] = [this.panel, performance.now()];
    if (before && before !== panel) {
      const glides = panel.glides && !this.frozen && !matchMedia("(prefers-reduced-motion: reduce)").matches;
      if (!glides) this.glide.origins.clear();
      else if (this.glide.aim(before.marks, panel.marks, (old) => this.project(old), now)) this.limits = null;
    }
    return [this.glide.advance(now), this.follow(panel)].includes(true);
  }

  /** Moves towards the panel's limits, and says whether there is further to go. */
  follow(panel) {
    if (this.frozen) return false;
    const target = panel.limits.map((value, k) => ((k < 2 ? panel.xlog : panel.ylog) ? Math.log10(value) : value));
    const size = ([left, right, bottom, top]) => Math.max(right - left, top - bottom);
    const ratio = this.limits ? size(target) / size(this.limits) : Infinity;
    const gap = (limits) => Math.max(...target.map((value, k) => Math.abs(value - limits[k]))) / size(target);
    if (!panel.is_map || !(ratio < JUMP && ratio > 1 / JUMP) || gap(this.limits) < 0.002) {
      this.limits = target;
      return false;
    }
    this.limits = this.limits.map((value, k) => {
      const outwards = k % 2 ? target[k] > value : target[k] < value;
      return value + (outwards ? GROW : SHRINK) * (target[k] - value);
    });
    return true;
  }

  /** Fixes the mapping onto `box` for one drawing. */
  place(panel, box, turn) {
    const [left, right, bottom, top] = this.limits;
    let [sx, sy] = [box.width / (right - left), box.height / (top - bottom)];
    if (panel.is_map || panel.centre) sx = sy = Math.min(sx, sy) * this.zoom;
    Object.assign(this, { panel, box, turn, sx, sy: -sy });
    this.ox = box.left + box.width * (0.5 + this.pan[0]) - (sx * (left + right)) / 2;
    this.oy = box.top + box.height * (0.5 + this.pan[1]) + (sy * (bottom + top)) / 2;
  }

  x = (value) => this.ox + this.sx * (this.panel.xlog ? Math.log10(value) : value);
  y = (value) => this.oy + this.sy * (this.panel.ylog ? Math.log10(value) : value);

  invert(px, py) {
    const [x, y] = [(px - this.ox) / this.sx, (py - this.oy) / this.sy];
    return { x: this.panel.xlog ? 10 ** x : x, y: this.panel.ylog ? 10 ** y : y };
  }

  /** Pixels x0, y0, x1, y1, …; in 3-D also `depth`, larger for nearer. The turn matches `screen_axes`. */
  project(coordinates) {
    return this.glide.holdBack(coordinates, this.pixelsOf(coordinates));
  }

  pixelsOf(coordinates) {
    const stride = coordinates.shape.at(-1);
    const count = coordinates.length / stride;
    const pixels = new Float32Array(2 * count);
    if (stride === 2) {
      for (let k = 0; k < pixels.length; k += 2) {
        pixels[k] = this.x(coordinates[k]);
        pixels[k + 1] = this.y(coordinates[k + 1]);
      }
      return pixels;
    }
    const [cx, cy, cz] = this.panel.centre ?? [0, 0, 0];
    const [[cosYaw, sinYaw], [cosPitch, sinPitch]] = this.turn.map((angle) => [Math.cos(angle), Math.sin(angle)]);
    pixels.depth = new Float32Array(count);
    for (let k = 0; k < count; k++) {
      const x = coordinates[3 * k] - cx, y = coordinates[3 * k + 1] - cy, z = coordinates[3 * k + 2] - cz;
      const away = x * sinYaw + y * cosYaw;
      pixels[2 * k] = this.x(x * cosYaw - y * sinYaw);
      pixels[2 * k + 1] = this.y(away * sinPitch + z * cosPitch);
      pixels.depth[k] = z * sinPitch - away * cosPitch;
    }
    return pixels;
  }

  /** Zooms about a pixel, never out beyond the whole map. */
  zoomBy(factor, px, py) {
    const zoom = Math.min(Math.max(this.zoom * factor, 1), 1000);
    const { left, top, width, height } = this.box;
    const about = [(px - left) / width - 0.5, (py - top) / height - 0.5];
    this.pan = zoom === 1 ? [0, 0] : this.pan.map((pan, k) => about[k] + ((pan - about[k]) * zoom) / this.zoom);
    this.zoom = zoom;
  }

  panBy(dx, dy) {
    this.pan = [this.pan[0] + dx / this.box.width, this.pan[1] + dy / this.box.height];
  }

  reset() {
    Object.assign(this, { zoom: 1, pan: [0, 0] });
  }
}
