// Arrays of pixels as canvases, made once for as long as their array lives.

import { channels } from "./dots.js";

const GREYS = Array.from({ length: 256 }, (_, grey) => [grey, grey, grey]);
const madeImages = new WeakMap();

/** Image `index` of a stack, or the one image of a 2-D array; grey, unless there is a palette. */
export function imageOf(array, index = 0, palette = null) {
  if (!madeImages.has(array)) madeImages.set(array, new Map());
  const made = madeImages.get(array);
  const key = `${index} ${palette}`;
  if (!made.has(key)) {
    const [height, width] = array.shape.slice(-2);
    const colours = palette?.map(channels) ?? GREYS;
    const image = new ImageData(width, height);
    image.data.fill(255);
    for (let p = 0, from = index * width * height; p < width * height; p++) {
      const colour = colours[array[from + p]];
      for (let c = 0; c < 3; c++) image.data[4 * p + c] = colour[c];
    }
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
    made.set(key, canvas);
  }
  return made.get(key);
}
