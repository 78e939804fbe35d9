// Keys and legends, as text that wraps.

import { formatNumber } from "./axes.js";
import { cssColour, element, refill } from "./dom.js";

// A year needs all four of its digits.
const rampEnd = (value) => formatNumber(value, Math.abs(value) >= 1000 ? 4 : 3);

function addEntry(parent, text, colour, shape) {
  const entry = element("span", "dw-entry", parent);
  element("i", `dw-swatch dw-${shape}`, entry).style.color = cssColour(colour);
  entry.append(text);
  return entry;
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

/** The entries past the legend's room wait behind a button. */
function addClasses(node, { names, palette, room }) {
  const entries = names.map((name, k) => addEntry(node, name, palette[k], "dot"));
  if (names.length <= room) return;
  const rest = entries.slice(room - 1);
  const button = element("button", "dw-more", node, { type: "button", onclick: () => unfold(rest[0].hidden) });
  const unfold = (isOpen) => {
    for (const entry of rest) entry.hidden = !isOpen;
    Object.assign(button, { ariaExpanded: isOpen, textContent: isOpen ? "show fewer" : `and ${rest.length} more` });
  };
  unfold(false);
}

export function fillLegends(node, legends) {
  refill(node, legends, () => {
    for (const legend of legends) {
      const { title, low, high, palette } = legend;
      if (title) element("span", "dw-title", node, { textContent: title });
      addClasses(node, legend);
      if (low === null) continue;
      const ramp = palette.slice(0, -1); // the last colour is for missing values
      const scale = element("span", "dw-entry", node, { textContent: rampEnd(low) });
      element("i", "dw-ramp", scale).style.background = `linear-gradient(to right, ${ramp.map(cssColour)})`;
      scale.append(rampEnd(high));
    }
  });
}
