// @ts-check
// A scene on the page: its panels, legend, caption, tooltip and toolbar. The live widget and the
// exported page differ only in who answers `send`.

/** @import { Request, Scene, State } from "./types.js" */

import { element, setText, update } from "./dom.js";
import { listenToPointer } from "./gestures.js";
import { listenToKeys } from "./keys.js";
import { fillLegends } from "./legend.js";
import { SelectionPanel } from "./selection.js";
import { Surface } from "./surface.js";
import { Toolbar } from "./toolbar.js";
import { Tooltip } from "./tooltip.js";

const SIDE_PANEL_PAUSE = 60; // ms between drawings of the panels beside a playing map
const NEXT_SCENE_DUE = 35; // ms

export class Stage {
  /** @type {Surface[]} */
  surfaces = [];
  /** @type {State} */
  state = {};
  /** Where the pointer rests, in the window's pixels.
   * @type {{surface: Surface, x: number, y: number} | null} */
  pointer = null;
  /** @type {number[]} */
  turn = [];
  /** @type {number | null} */
  hoveredRow = null;
  /** The row that the pointer rests on in the table of the selection.
   * @type {number | null} */
  listedRow = null;
  /** @type {ReturnType<Stage["readStyle"]> | null} */
  style = null;
  shape = "";
  lassoing = false;
  lastScroll = -Infinity;
  lastWholeDraw = -Infinity;
  pendingDraw = 0;
  listening = new AbortController();
  sizes = new ResizeObserver((entries) => this.resize(entries));
  themes = new MutationObserver(() => this.restyle());

  /** @param {Element} parent
   * @param {{height: number, hasTimeline: boolean, formats: string[], isLive: boolean, send(request: Request): void}} options */
  constructor(parent, { height, hasTimeline, formats, isLive, send }) {
    this.send = send;
    this.isLive = isLive;
    this.hasTimeline = hasTimeline;
    this.node = element("div", "dw-stage", parent, { tabIndex: 0 });
    this.node.style.setProperty("--dw-height", `${height}px`);
    this.outage = element("div", "dw-outage", this.node, { role: "alert" });
    const theatre = element("div", "dw-theatre", this.node);
    this.columns = element("div", "dw-columns", theatre);
    this.status = element("div", "dw-status", theatre, { role: "status" });
    this.legends = element("div", "dw-legends", this.node);
    this.caption = element("div", "dw-caption", this.node);
    this.error = element("div", "dw-error", this.node, { role: "alert" });
    this.toolbar = new Toolbar(this, { hasTimeline, formats });
    this.selection = new SelectionPanel(this);
    this.tooltip = new Tooltip(this.node);
    this.listen();
  }

  listen() {
    const { signal } = this.listening;
    this.themes.observe(document.body, { attributeFilter: ["data-jp-theme-light", "class"] });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.restyle(), { signal });
    addEventListener("scroll", (event) => (this.lastScroll = event.timeStamp), { capture: true, signal });
    listenToKeys(this, signal);
    this.columns.onmousedown = (/** @type {Event} */ event) => {
      event.preventDefault();
      event.stopPropagation();
      this.node.focus({ preventScroll: true });
    };
  }

  restyle() {
    this.style = null;
    this.redraw();
  }

  /** @param {ResizeObserverEntry[]} entries */
  resize(entries) {
    for (const { target, contentRect } of entries) {
      const surface = this.surfaces.find(({ holder }) => holder === target);
      if (surface) Object.assign(surface, { width: contentRect.width, height: contentRect.height });
    }
    this.style = null;
    this.draw();
  }

  close() {
    this.listening.abort();
    this.sizes.disconnect();
    this.themes.disconnect();
    clearTimeout(this.catchUp);
    cancelAnimationFrame(this.pendingDraw);
  }

  /** @param {Scene} scene @param {{keepTurn?: boolean}} options */
  show(scene, { keepTurn }) {
    const panels = scene.columns.flat();
    const shape = scene.columns.map((column) => column.length).join();
    if (!this.scene && this.node.closest(".dw-presenting")) this.node.focus();
    if (shape !== this.shape) this.arrange(scene.columns);
    this.scene = scene;
    this.shape = shape;
    this.is3d = panels.some((panel) => panel.centre);
    if (!keepTurn || !this.turn.length) this.turn = scene.turn;
    const maps = panels.filter((panel) => panel.name.startsWith("map"));
    for (const [k, panel] of panels.entries())
      this.surfaces[k].show(panel, maps.length ? maps.includes(panel) : k === 0);
    for (const [k, [panel]] of scene.columns.entries()) {
      update(this.columns.children[k].style, { flexGrow: String(panel.width) });
    }
    this.node.style.setProperty("--dw-height", `${scene.height}px`);
    this.canLasso = this.isLive && scene.facts?.selectable;
    fillLegends(this.legends, scene.legends, this.canLasso ? (name) => this.send({ type: "class", name }) : null);
    setText(this.caption, scene.caption);
    this.selection.show(scene.selection);
    this.toolbar.showTools({ lasso: this.canLasso, home: panels.some((panel) => panel.is_map) });
    this.draw(this.state.playing);
  }

  /** @param {State} state */
  showState(state) {
    this.state = state;
    this.node.classList.toggle("dw-stale", Boolean(state.status));
    setText(this.status, (!state.outage && state.status) || "");
    setText(this.outage, state.outage ?? "");
    setText(this.error, state.error ?? "");
    const senders = [this.selection.node, ...this.legends.querySelectorAll("button.dw-entry")];
    for (const node of senders) update(node, { disabled: Boolean(state.outage) });
    this.toolbar.showState(state);
  }

  /** Keeps the surfaces that it can, so that a new side panel does not undo the map's zoom.
   * @param {Scene["columns"]} columns */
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
    if (this.pointer && spare.includes(this.pointer.surface)) this.pointer = null;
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
    // What the pointer can pick must be of the same scene as the names in the tooltip.
    const pointedAt = this.pointer?.surface.targets.length && this.pointer.surface;
    const due = this.surfaces.filter(
      (surface) => surface.width && (!mapsOnly || surface.isMainMap || surface === pointedAt),
    );
    if (!due.length) return this.pick();
    this.style ??= this.readStyle();
    const look = { ...this.style, turn: this.turn };
    const gliding = due.map((surface) => surface.draw(look)).includes(true);
    this.pick();
    for (const surface of due) surface.drawPointerMarks(this.hoveredRow);
    if (isPassing && (gliding || mapsOnly)) this.catchUp = setTimeout(() => this.redraw(), NEXT_SCENE_DUE);
    else if (gliding) this.redraw();
  }

  readStyle() {
    const style = getComputedStyle(this.node);
    const colour = (/** @type {string} */ name) => [name, style.getPropertyValue(`--dw-${name}`).trim()];
    const theme = Object.fromEntries(["ink", "muted", "faint", "paper"].map(colour));
    return { theme, family: style.fontFamily, em: (parseFloat(style.fontSize) * 12) / 13 };
  }

  /** @param {Stage["pointer"]} pointer */
  hover(pointer) {
    const before = this.hoveredRow;
    this.pointer = pointer;
    this.pick();
    if (this.hoveredRow !== before) this.redraw();
  }

  /** @param {number | null} row */
  pointAt(row) {
    this.listedRow = row;
    this.hover(null);
  }

  /** Finds what is under the pointer now; the points move even while it rests. */
  pick() {
    const { pointer } = this;
    const box = pointer?.surface.canvas.getBoundingClientRect();
    const hit = pointer?.surface.pick(pointer.x - box.left, pointer.y - box.top);
    this.hoveredRow = hit?.row ?? this.listedRow;
    this.selection.table?.mark(this.hoveredRow);
    if (pointer && hit) this.tooltip.show(hit, this.scene?.facts ?? {}, pointer);
    else this.tooltip.hide();
  }

  /** @param {number} yaw @param {number} pitch */
  turnBy(yaw, pitch) {
    this.turn = [this.turn[0] + yaw, Math.min(Math.max(this.turn[1] + pitch, -Math.PI / 2), Math.PI / 2)];
    this.send({ type: "turn", yaw: this.turn[0], pitch: this.turn[1] });
    this.redraw();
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
