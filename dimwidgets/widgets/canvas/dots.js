// Thousands of round dots, written straight into the pixels: many times faster than a path of arcs.

export const channels = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** The mark's own order; in three dimensions far dots first, so that near ones cover them. */
export function drawingOrder({ order }, { depth, length }) {
  if (!depth && order) return order;
  const all = Array.from(order ?? Array(length / 2).keys());
  return depth ? all.sort((a, b) => depth[a] - depth[b]) : all;
}

/** `share` is out of 256. Blue and red are far enough apart in the number to be mixed in one product. */
function blend(under, over, share) {
  const blueRed = (Math.imul(under & 0xff00ff, 256 - share) + Math.imul(over & 0xff00ff, share)) >>> 8;
  const green = (Math.imul(under & 0xff00, 256 - share) + Math.imul(over & 0xff00, share)) >>> 8;
  return 0xff000000 | (blueRed & 0xff00ff) | (green & 0xff00);
}

export function stampDots(context, box, ratio, pixels, order, diameterOf, palette, codes, opacity) {
  const [left, top, width, height] = [box.left, box.top, box.width, box.height].map((v) => Math.round(v * ratio));
  const image = context.getImageData(left, top, width, height);
  const data = new Int32Array(image.data.buffer); // one number a pixel: alpha, blue, green, red
  const colours = Int32Array.from(palette.map(channels), ([red, green, blue]) => (blue << 16) | (green << 8) | red);
  for (let n = 0; n < order.length; n++) {
    const k = order[n];
    const reach = (diameterOf(k) * ratio) / 2 + 0.5; // half a pixel of soft edge
    const x = pixels[2 * k] * ratio - left - 0.5, y = pixels[2 * k + 1] * ratio - top - 0.5;
    if (!(x > -reach && y > -reach && x < width + reach && y < height + reach)) continue;
    const colour = colours[codes ? codes[k] : 0];
    const firstColumn = Math.max(0, Math.ceil(x - reach)) | 0, lastColumn = Math.min(width - 1, Math.floor(x + reach)) | 0;
    const lastRow = Math.min(height - 1, Math.floor(y + reach)) | 0;
    for (let row = Math.max(0, Math.ceil(y - reach)) | 0; row <= lastRow; row++) {
      for (let column = firstColumn; column <= lastColumn; column++) {
        const depth = reach - Math.sqrt((column - x) * (column - x) + (row - y) * (row - y));
        if (depth <= 0) continue;
        const p = row * width + column;
        data[p] = blend(data[p], colour, ((depth < 1 ? depth : 1) * opacity * 256) | 0);
      }
    }
  }
  context.putImageData(image, left, top);
}
