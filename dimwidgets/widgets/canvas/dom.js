// Elements are made here and filled through textContent, so that a user's text stays text.

export function element(tag, className, parent, properties = {}) {
  const node = Object.assign(document.createElement(tag), { className }, properties);
  parent?.append(node);
  return node;
}

/** Writing even an unchanged value makes the browser work out the page's styles again. */
export function update(target, properties) {
  for (const [name, value] of Object.entries(properties)) if (target[name] !== value) target[name] = value;
}

export function setText(node, text) {
  if (text && node.firstChild) update(node.firstChild, { nodeValue: text });
  else update(node, { textContent: text });
}

/** Calls `fill` on the emptied node, but only when `content` differs from last time. */
export function refill(node, content, fill) {
  const signature = JSON.stringify(content);
  if (node.signature === signature) return;
  node.signature = signature;
  node.replaceChildren();
  fill();
}

const ICONS = {
  play: "M4 2.5v11l9-5.5z",
  pause: "M5 3v10M11 3v10",
  step: "M3 3v10l7-5zM13 3v10",
  restart: "M3 8a5 5 0 1 0 1.6-3.7M3 2v3.3h3.3",
  lasso: "M5 10.3C1 9 1.5 3 8 3s7 7.3 0 7.7c-3 0-4-1.7-2.5-1.7S7 13 4 14",
  home: "M2 8l6-5.5L14 8M4 7v6.5h8V7",
  full: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
};

export function setIcon(node, name, title) {
  if (node.dataset.icon === name) return;
  node.dataset.icon = name;
  node.title = node.ariaLabel = title;
  node.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

export function iconButton(name, title, parent, onclick) {
  const button = element("button", `dw-button dw-${name}`, parent, { onclick, type: "button" });
  setIcon(button, name, title);
  return button;
}

/** A theme colour's name becomes its CSS variable; any other colour stays as it is. */
export const cssColour = (colour) => (colour.startsWith("#") ? colour : `var(--dw-${colour})`);
