// Thousands of round dots, written straight into the pixels: many times faster than a path of arcs.

export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** Far dots first, so that near ones cover them. */
export function depthOrder({ depth }) {
  return depth && Uint32Array.from(depth.keys()).sort((a, b) => depth[a] - depth[b]);
}

export function stampDots(context, box, ratio, pixels, diameter, palette, codes, opacity) {
  const [left, top, width, height] = [box.left, box.top, box.width, box.height].map((v) => Math.round(v * ratio));
  const image = context.getImageData(left, top, width, height);
  const { data } = image;
  const colours = Uint8Array.from(palette.flatMap(channels));
  const reach = (diameter * ratio) / 2 + 0.5; // half a pixel of soft edge
  const order = depthOrder(pixels);
  for (let n = 0; n < pixels.length / 2; n++) {
    const k = order ? order[n] : n;
    const x = pixels[2 * k] * ratio - left - 0.5, y = pixels[2 * k + 1] * ratio - top - 0.5;
    const at = codes ? 3 * codes[k] : 0;
    const red = colours[at], green = colours[at + 1], blue = colours[at + 2];
    const firstColumn = Math.max(0, Math.ceil(x - reach)), lastColumn = Math.min(width - 1, x + reach);
    const lastRow = Math.min(height - 1, y + reach);
    for (let row = Math.max(0, Math.ceil(y - reach)); row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const depth = reach - Math.sqrt((column - x) * (column - x) + (row - y) * (row - y));
        if (depth <= 0) continue;
        const cover = depth < 1 ? depth * opacity : opacity;
        const p = 4 * (row * width + column);
        data[p] += (red - data[p]) * cover;
        data[p + 1] += (green - data[p + 1]) * cover;
        data[p + 2] += (blue - data[p + 2]) * cover;
      }
    }
  }
  context.putImageData(image, left, top);
}
