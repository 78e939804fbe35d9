// The widget. The browser pulls scenes: one request a screen refresh, only while the view is in sight.
// A kernel that pushed them would run ahead of a slow browser, and on after the output was cleared.

import { element } from "./dom.js";
import { Stage } from "./stage.js";
import { Decoder } from "./wire.js";

const MOST_UNANSWERED = 4; // one at a time would wait out each round trip
const LONGEST_QUEUE = 3;
const LONGEST_TICK = 0.1; // seconds of the run that one request may ask for
const WAITING_POLL = 0.1; // seconds between requests while the kernel prepares
const NO_RUN = { iteration: 0, end: 0, speed: 1 };
const LATEST_ONLY = ["drag", "turn", "seek"];

/** One for each widget, however many outputs show it. */
class Feed {
  stages = new Set();
  inSight = new Set();
  state = {};
  queue = [];

  constructor(model) {
    this.model = model;
    this.begin(null);
    model.on("msg:custom", (message, buffers) => this.receive(message, buffers[0]));
  }

  /** Scenes can be decoded only from the answer to a "hello" onwards. */
  begin(decoder) {
    this.pulls = 0;
    this.pending = new Map(); // for a continuous gesture: the request that waits for the last one's answer
    this.decoder = decoder;
  }

  see(stage, visible) {
    const before = this.inSight.size;
    visible ? this.inSight.add(stage) : this.inSight.delete(stage);
    if (this.inSight.size === before || (!visible && this.inSight.size)) return;
    this.begin(null);
    this.model.send({ type: visible ? "hello" : "goodbye" });
  }

  send(request) {
    if (LATEST_ONLY.includes(request.type)) {
      const mustWait = this.pending.has(request.type);
      this.pending.set(request.type, mustWait ? request : null);
      if (mustWait) return;
    }
    this.model.send(request);
  }

  receive(message, bytes) {
    const { reason, state } = message;
    if (reason === "file") return this.download(message.name, bytes);
    if (reason === "hello") this.begin(new Decoder());
    if (!this.decoder) return;
    const scene = message.scene && this.decoder.decode(message, bytes);
    const waiting = this.pending.get(reason);
    this.pending.delete(reason);
    if (waiting) this.send(waiting);
    this.state = state;
    if (reason === "pull") this.pulls = Math.max(0, this.pulls - 1);
    // The answer to a control or a gesture goes to the front, and a full queue loses its oldest.
    const keep = reason === "pull" ? LONGEST_QUEUE - 1 : 0;
    if (scene) this.queue = [...this.queue.slice(Math.max(0, this.queue.length - keep)), { scene, state }];
    this.wake();
  }

  wake() {
    this.nextTick ||= requestAnimationFrame((now) => this.tick(now / 1000));
  }

  tick(now) {
    this.nextTick = 0;
    if (this.state.live && this.inSight.size) this.pull(now);
    else this.lastPull = undefined;
    const next = this.queue.shift();
    for (const stage of this.stages) {
      stage.showState(next && this.queue.length ? next.state : this.state);
      if (next) stage.show(next.scene, { keepTurn: this.pending.has("turn") });
    }
    if (this.queue.length || (this.state.live && this.inSight.size)) this.wake();
  }

  pull(now) {
    const seconds = now - (this.lastPull ?? now - 1 / 60);
    if (this.pulls >= MOST_UNANSWERED || (this.state.status && this.lastPull && seconds < WAITING_POLL)) return;
    this.pulls += 1;
    this.lastPull = now;
    this.model.send({ type: "pull", seconds: Math.min(seconds, LONGEST_TICK) });
  }

  download(name, bytes) {
    for (const stage of this.stages) stage.toolbar.setSaving(false);
    if (!bytes) return;
    const href = URL.createObjectURL(new Blob([bytes]));
    element("a", "", null, { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
}

export default () => {
  let feed;
  return {
    initialize({ model }) {
      feed = new Feed(model);
    },
    render({ model, el }) {
      const [height, formats, hasTimeline] = ["height", "formats", "has_timeline"].map((name) => model.get(name));
      const send = (request) => feed.send(request);
      el.classList.add("dw-canvas");
      const stage = new Stage(el, { height, formats, hasTimeline, isLive: true, send });
      const showUnanswered = () => {
        if (feed.decoder) return;
        stage.showState({ status: model.get("notice"), ...NO_RUN });
        const { buffer, ...preview } = model.get("preview");
        if (preview.scene) stage.show(new Decoder().decode(structuredClone(preview), buffer), {});
      };
      for (const name of ["notice", "preview"]) model.on(`change:${name}`, showUnanswered);
      showUnanswered();
      const sight = new IntersectionObserver((entries) => feed.see(stage, entries.at(-1).isIntersecting));
      sight.observe(stage.columns);
      feed.stages.add(stage);
      return () => {
        sight.disconnect();
        feed.see(stage, false);
        feed.stages.delete(stage);
        stage.close();
      };
    },
  };
};
