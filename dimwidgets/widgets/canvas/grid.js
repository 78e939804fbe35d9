// @ts-check
// The first rows of the user's table, and the questions about it. workbench/grid.py says what to draw.

import { element } from "./dom.js";

/** @typedef {(request: object) => void} Send */

/** @param {Element} parent @param {string} ariaLabel @param {{role: string, roles: string[]}} choice
 * @param {(role: string) => void} choose */
function roleMenu(parent, ariaLabel, { role, roles }, choose) {
  const menu = element("select", `dw-role dw-as-${role}`, parent, { ariaLabel, title: ariaLabel });
  for (const textContent of roles) element("option", "", menu, { textContent });
  menu.value = role;
  menu.onchange = () => choose(menu.value);
}

/** @param {Element} parent @param {string} textContent @param {() => void} onclick */
function button(parent, textContent, onclick, properties = {}) {
  element("button", "dw-button", parent, {
    type: "button",
    textContent,
    ariaLabel: textContent,
    onclick,
    ...properties,
  });
}

/** @param {Element} parent @param {any} content @param {Send} send */
function drawTable(parent, { columns, rows }, send) {
  const table = element("table", "", parent);
  if (columns.length) {
    const roles = element("tr", "", table);
    element("th", "", roles);
    for (const column of columns) {
      const choose = (/** @type {string} */ role) => send({ column: column.name, role });
      roleMenu(element("td", "", roles), `Role of ${column.name}`, column, choose);
    }
  }
  for (const row of rows) {
    const line = element("tr", `dw-row-${row.role}${row.is_blamed ? " dw-blamed" : ""}`, table);
    const margin = element("th", "", line, { textContent: row.number ?? "" });
    if (row.roles?.length) roleMenu(margin, `Row ${row.number}`, row, (role) => send({ row: row.number, role }));
    if (!row.cells) element("td", "", line, { textContent: row.text, colSpan: Math.max(columns.length, 1) });
    for (const [at, textContent] of (row.cells ?? []).entries()) {
      element("td", columns[at]?.role === "extra" ? "dw-unused" : "", line, { textContent });
    }
  }
}

/** @param {Element} bar @param {any} content @param {Send} send */
function drawBar(bar, { pager, find, can_find, is_tall }, send) {
  const resize = () => send({ window: { is_tall: !is_tall } });
  button(bar, is_tall ? "fewer rows" : "more rows", resize, { className: "dw-more", ariaLabel: "More or fewer rows" });
  if (!pager) return;
  for (const [sign, ariaLabel, start] of [
    ["‹", "Earlier columns", pager.back],
    ["›", "Later columns", pager.on],
  ]) {
    button(bar, sign, () => send({ window: { start } }), { ariaLabel, disabled: start === null });
  }
  element("span", "", bar, { textContent: pager.text });
  if (!can_find) return;
  const ariaLabel = "find a column or role";
  const input = element("input", "dw-menu", bar, { value: find, ariaLabel, placeholder: ariaLabel });
  input.onchange = () => send({ window: { find: input.value, start: 0 } });
}

/** @param {Element} parent @param {{text: string, buttons: [string, object][]}} prompt @param {Send} send */
function drawPrompt(parent, { text, buttons }, send) {
  const line = element("div", "dw-prompt", parent);
  element("span", "", line, { textContent: text });
  for (const [label, request] of buttons) button(line, label, () => send(request));
}

export default {
  /** @param {{model: any, el: HTMLElement}} view */
  render({ model, el }) {
    el.classList.add("dw-grid", "tex2jax_ignore", "mathjax_ignore");
    const [sheet, foot] = [element("div", "dw-sheet", el), element("div", "dw-grid-foot", el)];
    const send = (/** @type {object} */ request) => model.send(request);
    let page = "";
    const draw = () => {
      const content = model.get("content");
      const focused = el.contains(document.activeElement) ? document.activeElement?.ariaLabel : null;
      const left = page === content.pager?.text || !content.pager ? sheet.scrollLeft : 0;
      page = content.pager?.text;
      sheet.replaceChildren();
      foot.replaceChildren();
      if (content.rows) {
        drawTable(sheet, content, send);
        drawBar(foot, content, send);
      }
      for (const prompt of content.prompts ?? []) drawPrompt(foot, prompt, send);
      sheet.scrollLeft = left;
      const controls = /** @type {HTMLElement[]} */ ([...el.querySelectorAll("select, button, input")]);
      controls.find((control) => control.ariaLabel === focused)?.focus({ preventScroll: true });
    };
    model.on("change:content", draw);
    draw();
  },
};
