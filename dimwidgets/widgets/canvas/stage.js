// A scene on the page: its panels, legend, caption, tooltip and toolbar. The live widget and the
// exported page differ only in who answers `send`.

import { element, setText, update } from "./dom.js";
import { listenToPointer } from "./gestures.js";
import { imageOf } from "./images.js";
import { fillLegends } from "./legend.js";
import { Surface } from "./surface.js";
import { Toolbar } from "./toolbar.js";

const SIDE_PANEL_PAUSE = 60; // ms between drawings of the panels beside a playing map
const NEXT_SCENE_DUE = 35; // ms

export class Stage {
  surfaces = [];
  state = {};
  turn = null;
  hoveredRow = null;
  lassoing = false;
  lastScroll = -Infinity;

  constructor(parent, { height, hasTimeline, formats, isLive, send }) {
    Object.assign(this, { send, isLive, hasTimeline });
    this.node = element("div", "dw-stage", parent, { tabIndex: 0 });
    this.node.style.setProperty("--dw-height", `${height}px`);
    const theatre = element("div", "dw-theatre", this.node);
    this.columns = element("div", "dw-columns", theatre);
    this.status = element("div", "dw-status", theatre, { role: "status" });
    this.legends = element("div", "dw-legends", this.node);
    this.caption = element("div", "dw-caption", this.node);
    this.error = element("div", "dw-error", this.node, { role: "alert" });
    this.toolbar = new Toolbar(this, { hasTimeline, formats });
    this.tooltip = element("div", "dw-tooltip", this.node, { hidden: true });
    this.listen();
  }

  listen() {
    const { signal } = (this.listening = new AbortController());
    const restyle = () => {
      this.style = null;
      this.redraw();
    };
    this.sizes = new ResizeObserver((entries) => {
      for (const { target, contentRect } of entries) {
        const surface = this.surfaces.find(({ holder }) => holder === target);
        if (surface) Object.assign(surface, { width: contentRect.width, height: contentRect.height });
      }
      this.style = null;
      this.draw();
    });
    this.themes = new MutationObserver(restyle);
    this.themes.observe(document.body, { attributeFilter: ["data-jp-theme-light", "class"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle, { signal });
    addEventListener("scroll", (event) => (this.lastScroll = event.timeStamp), { capture: true, signal });
    this.node.dataset.lmSuppressShortcuts = true; // the keys are ours, not the notebook's
    this.node.onkeydown = (event) => this.press(event);
    this.columns.onmousedown = (event) => {
      event.preventDefault();
      event.stopPropagation();
      this.node.focus({ preventScroll: true });
    };
  }

  close() {
    this.listening.abort();
    this.sizes.disconnect();
    this.themes.disconnect();
    clearTimeout(this.catchUp);
    cancelAnimationFrame(this.pendingDraw);
  }

  show(scene, { keepTurn }) {
    const panels = scene.columns.flat();
    const shape = scene.columns.map((column) => column.length).join();
    if (!this.scene && this.node.closest(".dw-presenting")) this.node.focus();
    if (shape !== this.shape) this.arrange(scene.columns);
    Object.assign(this, { scene, shape });
    if (!keepTurn || !this.turn) this.turn = scene.turn;
    const maps = panels.filter((panel) => panel.name.startsWith("map"));
    this.surfaces.forEach((surface, k) => surface.show(panels[k], maps.length ? maps.includes(panels[k]) : k === 0));
    scene.columns.forEach(([panel], k) => update(this.columns.children[k].style, { flexGrow: String(panel.width) }));
    this.node.style.setProperty("--dw-height", `${scene.height}px`);
    fillLegends(this.legends, scene.legends);
    setText(this.caption, scene.caption);
    this.canLasso = this.isLive && scene.facts?.selectable;
    this.toolbar.showTools({ lasso: this.canLasso, home: panels.some((panel) => panel.is_map) });
    this.draw(this.state.playing);
  }

  showState(state) {
    this.state = state;
    setText(this.status, state.status ?? "");
    setText(this.error, state.error ?? "");
    this.toolbar.showState(state);
  }

  /** Keeps the surfaces that it can, so that a new side panel does not undo the map's zoom. */
  arrange(columns) {
    const spare = this.surfaces;
    this.columns.replaceChildren();
    this.sizes.disconnect();
    this.surfaces = columns.flatMap((panels) => {
      const column = element("div", "dw-column", this.columns);
      return panels.map(() => {
        const surface = spare.shift() ?? new Surface();
        if (!surface.panel) listenToPointer(surface, this);
        column.append(surface.node);
        this.sizes.observe(surface.holder);
        return surface;
      });
    });
  }

  redraw() {
    this.pendingDraw ||= requestAnimationFrame(() => this.draw());
  }

  /** While a run plays, its next scene will draw again anyway; only if none comes does the stage go on by itself. */
  draw(isPassing = false) {
    cancelAnimationFrame(this.pendingDraw);
    clearTimeout(this.catchUp);
    this.pendingDraw = 0;
    const mapsOnly = isPassing && performance.now() - this.lastWholeDraw < SIDE_PANEL_PAUSE;
    if (!mapsOnly) this.lastWholeDraw = performance.now();
    const visible = this.surfaces.filter((surface) => surface.width && (surface.isMainMap || !mapsOnly));
    if (!visible.length) return;
    this.style ??= this.readStyle();
    const look = { ...this.style, turn: this.turn, hoveredRow: this.hoveredRow };
    const gliding = visible.map((surface) => surface.draw(look)).includes(true);
    if (isPassing && (gliding || mapsOnly)) this.catchUp = setTimeout(() => this.redraw(), NEXT_SCENE_DUE);
    else if (gliding) this.redraw();
  }

  readStyle() {
    const style = getComputedStyle(this.node);
    const colour = (name) => [name, style.getPropertyValue(`--dw-${name}`).trim()];
    const theme = Object.fromEntries(["ink", "muted", "faint", "paper"].map(colour));
    return { theme, family: style.fontFamily, em: (parseFloat(style.fontSize) * 12) / 13 };
  }

  hover(hit, event) {
    const row = hit?.row ?? null;
    if (row !== this.hoveredRow) this.redraw();
    this.hoveredRow = row;
    const { tooltip } = this;
    const { names, labels, images } = this.scene.facts ?? {};
    const lines = row === null ? [hit?.mark.tips?.[hit.index]] : [names?.[row] ?? `row ${row}`, labels?.[row]];
    tooltip.hidden = !lines[0];
    if (tooltip.hidden) return;
    tooltip.replaceChildren();
    if (images && row !== null) {
      const image = imageOf(images, row);
      const canvas = element("canvas", "", tooltip, { width: image.width, height: image.height });
      canvas.getContext("2d").drawImage(image, 0, 0);
    }
    for (const textContent of lines.filter(Boolean)) element("div", "", tooltip, { textContent });
    const box = this.node.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    tooltip.style.left = `${x + 14 + tooltip.offsetWidth > box.width ? x - 14 - tooltip.offsetWidth : x + 14}px`;
    tooltip.style.top = `${Math.max(0, y - tooltip.offsetHeight - 6)}px`;
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || (event.target.tagName === "SELECT" && event.key !== "f")) return;
    const sideways = (by) =>
      this.send(this.hasTimeline ? { type: "step", by: by * (event.shiftKey ? 10 : 1) } : { type: "nudge", by });
    const action = {
      " ": () => this.togglePlay(),
      ArrowRight: () => sideways(1),
      ArrowLeft: () => sideways(-1),
      ArrowUp: () => this.send({ type: "nudge", by: 1 }),
      ArrowDown: () => this.send({ type: "nudge", by: -1 }),
      r: () => this.send({ type: "restart" }),
      f: () => this.toggleFullScreen(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  togglePlay() {
    this.send({ type: this.state.playing ? "pause" : "play" });
  }

  resetZoom() {
    for (const surface of this.surfaces) surface.viewport.reset();
    this.redraw();
  }

  async toggleFullScreen() {
    if (document.fullscreenElement) await document.exitFullscreen();
    else await (this.node.closest(".dw-view") ?? this.node).requestFullscreen();
    this.node.focus({ preventScroll: true });
  }
}
