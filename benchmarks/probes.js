// Stopwatches that run in the page, so that the driver's own delays do not count.
window.probes = {
  nextFrame: () => new Promise(requestAnimationFrame),

  async firstFrame() {
    const begin = performance.now();
    jupyterapp.commands.execute("notebook:run-cell");
    while (!document.querySelector(".dw-map")) await this.nextFrame();
    return performance.now() - begin;
  },

  /** Different frames shown in a second, over a fresh run of at most `seconds`. */
  async framesASecond(view, seconds) {
    const counter = view.querySelector(".dw-counter");
    const finished = counter.textContent;
    view.querySelector(".dw-restart").click();
    while (counter.textContent === finished || counter.textContent.startsWith("0 ")) await this.nextFrame();
    const begin = performance.now();
    let [frames, shown] = [0, counter.textContent];
    while (performance.now() - begin < 1000 * seconds && shown !== finished) {
      await this.nextFrame();
      frames += counter.textContent !== shown;
      shown = counter.textContent;
    }
    return (1000 * frames) / (performance.now() - begin);
  },

  /** A function for each control that moves it away (1) and back (0), as its own events would. */
  movers(view) {
    const movers = {};
    for (const node of view.querySelectorAll(".dw-shelf > :not(.dw-shelf, button)")) {
      if (node.style.display === "none" || node.querySelector("[disabled]")) continue;
      const label = [...node.querySelectorAll("label")].map((l) => l.textContent.replace("\u200b", "").trim()).find(Boolean);
      const [slider, select, box, text] = [".noUi-target", "select", "[type=checkbox]", "[type=text]"].map((s) => node.querySelector(s));
      const buttons = [...node.querySelectorAll("button")];
      const set = (input, property, value, event) => Object.assign(input, { [property]: value }).dispatchEvent(new Event(event, { bubbles: true }));
      if (slider) {
        const [from, { min, max }] = [Number(slider.noUiSlider.get()), slider.noUiSlider.options.range];
        const far = label === "iterations" || from > (min + max) / 2 ? min + 0.02 * (max - min) : max - 0.25 * (max - min);
        movers[label] = (away) => slider.noUiSlider.set(away ? far : from);
      } else if (select) {
        const from = select.selectedIndex;
        movers[label] = (away) => set(select, "selectedIndex", (from + away) % select.length, "change");
      } else if (box) movers[label] = () => box.click();
      else if (text) movers[label] = (away) => set(text, "value", away ? "1" : "", "input");
      else if (buttons.length) {
        const from = buttons.findIndex((button) => button.matches(".mod-active"));
        movers[label] = (away) => buttons[(from + away) % buttons.length].click();
      }
    }
    return movers;
  },

  /** Milliseconds from a move until the map's pixels change; if they do not, until any panel's do. */
  async latency(view, move) {
    const read = (canvas) => new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const canvases = [...view.querySelectorAll(".dw-holder canvas")];
    const before = canvases.map(read);
    const differs = (canvas, k) => {
      const now = read(canvas);
      for (let p = 0; p < now.length; p++) if (now[p] !== before[k][p]) return true;
      return false;
    };
    const begin = performance.now();
    let first = null;
    move();
    while (performance.now() - begin < 1500) {
      await this.nextFrame();
      await new Promise(setTimeout); // after the widget's own drawing in this frame
      const now = performance.now() - begin;
      if (canvases.some((canvas, k) => canvas.matches(".dw-map") && differs(canvas, k))) return now;
      if (first === null && canvases.some(differs)) first = now;
    }
    return first;
  },
};
