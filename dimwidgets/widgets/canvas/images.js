// Arrays of pixels as canvases, made once for as long as their array lives.

import { channels } from "./dots.js";

const GREYS = Array.from({ length: 256 }, (_, grey) => [grey, grey, grey]);
const madeImages = new WeakMap();

/** Image `index` of a stack, or the one image of a 2-D array; grey, unless there is a palette or a 4th axis of RGB. */
export function imageOf(array, index = 0, palette = null) {
  if (!madeImages.has(array)) madeImages.set(array, new Map());
  const made = madeImages.get(array);
  const key = `${index} ${palette}`;
  if (!made.has(key)) {
    const isRgb = array.shape.length === 4;
    const [height, width] = isRgb ? array.shape.slice(1) : array.shape.slice(-2);
    const colours = palette?.map(channels) ?? GREYS;
    const image = new ImageData(width, height);
    image.data.fill(255);
    for (let p = 0, at = index * width * height; p < width * height; p++, at++) {
      for (let c = 0; c < 3; c++) image.data[4 * p + c] = isRgb ? array[3 * at + c] : colours[array[at]][c];
    }
    const canvas = new OffscreenCanvas(width, height);
    canvas.getContext("2d", { willReadFrequently: true }).putImageData(image, 0, 0);
    made.set(key, canvas);
  }
  return made.get(key);
}
