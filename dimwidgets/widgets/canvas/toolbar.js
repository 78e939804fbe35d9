// The bar under the panels: the timeline's buttons, then the tools.

import { element, iconButton, setIcon, setText, update } from "./dom.js";
import { isJupyters } from "./keys.js";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const FORMAT_NAMES = {
  png: "PNG picture",
  svg: "SVG picture",
  gif: "GIF of the run",
  html: "HTML page",
  xlsx: "Excel coordinates",
  csv: "CSV coordinates",
};

function menu(className, title, parent, options, choose) {
  const select = element("select", `dw-menu ${className}`, parent, { title, ariaLabel: title });
  for (const [value, textContent] of options) element("option", "", select, { value, textContent });
  select.onchange = () => choose(select.value);
  return select;
}

/** On a closed menu an arrow or a letter would choose at once, so they open it. */
function openInstead(event) {
  if (event.target.tagName !== "SELECT" || isJupyters(event) || !/^(Arrow.*|Page.*|Home|End|\S)$/.test(event.key)) return;
  event.preventDefault();
  event.target.showPicker?.();
}

export class Toolbar {
  constructor(stage, { hasTimeline, formats }) {
    this.node = element("fieldset", "dw-toolbar", stage.node);
    if (hasTimeline) this.addTimeline(stage);
    const tools = element("span", "dw-tools", this.node);
    this.lasso = iconButton("lasso", "Lasso (or Shift-drag)", tools, () => {
      stage.lassoing = !stage.lassoing;
      this.lasso.ariaPressed = stage.lassoing;
    });
    this.home = iconButton("home", "Whole map (or double-click); the wheel zooms", tools, () => stage.resetZoom());
    iconButton("full", "Full screen (F)", tools, () => stage.toggleFullScreen());
    if (!formats.length) return;
    const options = [["", "Save"], ...formats.map((format) => [format, FORMAT_NAMES[format]])];
    this.save = menu("dw-save", "Save a file", tools, options, (format) => {
      this.setSaving(true);
      stage.send({ type: "save", format });
    });
    this.save.onkeydown = openInstead;
  }

  addTimeline(stage) {
    const { node } = this;
    const send = (type, rest) => stage.send({ type, ...rest });
    this.play = iconButton("play", "Play (space)", node, () => stage.togglePlay());
    iconButton("step", "One step (→; ← goes back)", node, () => send("step", { by: 1 }));
    iconButton("restart", "Restart (R)", node, () => send("restart"));
    if (stage.isLive) {
      const properties = { textContent: "New seed", title: "Restart from another random start", type: "button" };
      element("button", "dw-button dw-reseed", node, { ...properties, onclick: () => send("reseed") });
    }
    const speeds = SPEEDS.map((speed) => [speed, `${speed}×`]);
    this.speed = menu("dw-speed", "Speed", node, speeds, (speed) => send("speed", { speed: Number(speed) }));
    this.speed.value = 1;
    this.timeline = element("input", "dw-timeline", node, { type: "range", value: 0, ariaLabel: "Timeline" });
    this.timeline.oninput = () => send("seek", { iteration: this.timeline.valueAsNumber });
    this.timeline.onpointerdown = () => (this.scrubbing = true);
    this.timeline.onpointerup = this.timeline.onpointercancel = () => (this.scrubbing = false);
    this.counter = element("span", "dw-counter", node);
  }

  showState({ playing = false, iteration = 0, end = 0, speed = 1, outage = "" }) {
    update(this.node, { disabled: Boolean(outage) });
    if (!this.timeline) return;
    setIcon(this.play, playing ? "pause" : "play", playing ? "Pause (space)" : "Play (space)");
    update(this.timeline, { max: String(end) });
    if (!this.scrubbing) this.timeline.value = iteration;
    if (speed !== this.shownSpeed) this.speed.value = this.shownSpeed = speed;
    setText(this.counter, `${iteration} / ${end}`);
  }

  showTools({ lasso, home }) {
    update(this.lasso, { hidden: !lasso });
    update(this.home, { hidden: !home });
  }

  setSaving(saving) {
    if (!this.save) return;
    // Disabling the menu itself would throw the keyboard's focus out of the widget.
    for (const option of this.save.options) option.disabled = saving && option.value !== "";
    this.save.value = "";
    setText(this.save.options[0], saving ? "Saving…" : "Save");
  }
}
