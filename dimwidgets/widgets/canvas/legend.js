// Keys and legends, as text that wraps.

import { formatNumber } from "./axes.js";
import { cssColour, element, refill } from "./dom.js";

// A year needs all four of its digits.
const rampEnd = (value) => formatNumber(value, Math.abs(value) >= 1000 ? 4 : 3);

function addEntry(parent, text, colour, shape) {
  const entry = element("span", "dw-entry", parent);
  element("i", `dw-swatch dw-${shape}`, entry).style.color = cssColour(colour);
  entry.append(text);
}

function swatchShape(mark) {
  if (mark.kind === "Points") return mark.hollow ? "ring" : "dot";
  if (mark.kind === "Polygons") return "square";
  return mark.dashed || mark.kind === "Rule" ? "dashes" : "stroke";
}

/** The panel's title, then its labelled marks. */
export function fillHeading(node, panel) {
  const keyed = panel.marks.filter((mark) => mark.label);
  const entries = keyed.map((mark) => [mark.label, mark.colour.palette ? "muted" : mark.colour, swatchShape(mark)]);
  refill(node, [panel.title, entries], () => {
    if (panel.title) element("span", "dw-title", node, { textContent: panel.title });
    for (const entry of entries) addEntry(node, ...entry);
  });
}

export function fillLegends(node, legends) {
  refill(node, legends, () => {
    for (const { title, entries, low, high, ramp } of legends) {
      if (title) element("span", "dw-title", node, { textContent: title });
      for (const [text, colour] of entries) addEntry(node, text, colour, "dot");
      if (low === null) continue;
      const scale = element("span", "dw-entry", node, { textContent: rampEnd(low) });
      element("i", "dw-ramp", scale).style.background = `linear-gradient(to right, ${ramp.map(cssColour)})`;
      scale.append(rampEnd(high));
    }
  });
}
