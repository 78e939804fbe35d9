// Keys and legends, as text that wraps.

import { formatNumber } from "./axes.js";
import { cssColour, element, refill } from "./dom.js";

// A year needs all four of its digits.
const rampEnd = (value) => formatNumber(value, Math.abs(value) >= 1000 ? 4 : 3);

function addEntry(parent, text, colour, shape, select = null) {
  const button = select && { type: "button", title: "Select these rows", onclick: () => select(text) };
  const entry = element(select ? "button" : "span", "dw-entry", parent, button);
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
function addClasses(node, { names, palette, room }, select) {
  const entries = names.map((name, k) => addEntry(node, name, palette[k], "dot", select));
  if (names.length <= room) return;
  const rest = entries.slice(room - 1);
  const button = element("button", "dw-more", node, { type: "button", onclick: () => unfold(rest[0].hidden) });
  const unfold = (isOpen) => {
    for (const entry of rest) entry.hidden = !isOpen;
    Object.assign(button, { ariaExpanded: isOpen, textContent: isOpen ? "show fewer" : `and ${rest.length} more` });
  };
  unfold(false);
}

/** With `select`, each class is a button that calls it with its name. */
export function fillLegends(node, legends, /** @type {((name: string) => void) | null} */ select) {
  refill(node, [legends, Boolean(select)], () => {
    for (const legend of legends) {
      const { title, low, high, palette } = legend;
      if (title) element("span", "dw-title", node, { textContent: title });
      addClasses(node, legend, select);
      if (low === null) continue;
      const ramp = palette.slice(0, -1); // the last colour is for missing values
      const scale = element("span", "dw-entry", node, { textContent: rampEnd(low) });
      element("i", "dw-ramp", scale).style.background = `linear-gradient(to right, ${ramp.map(cssColour)})`;
      scale.append(rampEnd(high));
    }
  });
}
