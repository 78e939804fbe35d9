// @ts-check
// The conversation with Python. The browser pulls scenes: one request a screen refresh, only while the view is
// in sight. A kernel that pushed them would run ahead of a slow browser, and on after the output was cleared.

/** @import { Answer, Model, Request, Scene, State } from "./types.js" */
/** @import { Stage } from "./stage.js" */

import { element } from "./dom.js";
import { Connection, Watchdog } from "./kernel.js";
import { switchControls } from "./shelves.js";
import { Decoder } from "./wire.js";

const MOST_UNANSWERED = 4; // one at a time would wait out each round trip
const LONGEST_QUEUE = 3;
const LONGEST_TICK = 0.1; // seconds of the run that one request may ask for
const WAITING_POLL = 0.1; // seconds between requests while the kernel prepares
const LATEST_ONLY = ["drag", "turn", "seek"];
const TIME_TO_RETURN = 2000; // ms; moving a cell removes its output and makes it again
const WAITING = "Waiting for the kernel…";

/** One for each widget, however many outputs show it. */
export class Feed {
  /** @type {Set<Stage>} */
  stages = new Set();
  /** @type {Set<Stage>} */
  inSight = new Set();
  /** @type {State | null} */
  state = null;
  /** @type {{scene: Scene, state: State}[]} */
  queue = [];
  /** For a continuous gesture: the request that waits for the last one's answer.
   * @type {Map<string, Request | null>} */
  pending = new Map();
  pulls = 0;
  lastPull = 0;
  nextTick = 0;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.connection = new Connection(model, () => this.followConnection());
    this.watchdog = new Watchdog(
      () => this.post({ type: "ping" }),
      () => this.wake(),
    );
    model.on("msg:custom", (message, buffers) => this.receive(message, buffers[0]));
    model.on("change:notice", () => this.wake());
  }

  /** @param {Stage} stage */
  add(stage) {
    clearTimeout(this.removal);
    this.stages.add(stage);
    if (this.scene) stage.show(this.scene, {});
    this.wake();
  }

  /** @param {Stage} stage */
  remove(stage) {
    this.see(stage, false);
    this.stages.delete(stage);
    if (!this.stages.size) this.removal = setTimeout(() => this.post({ type: "removed" }), TIME_TO_RETURN);
  }

  /** @param {Stage} stage @param {boolean} visible */
  see(stage, visible) {
    const before = this.inSight.size;
    visible ? this.inSight.add(stage) : this.inSight.delete(stage);
    if (this.inSight.size === before || (!visible && this.inSight.size)) return;
    this.greet();
  }

  greet() {
    if (this.connection.outage) return;
    this.begin(null);
    this.watchdog.rest();
    this.send({ type: this.inSight.size ? "hello" : "goodbye" });
  }

  /** Scenes can be decoded only from the answer to a "hello" onwards.
   * @param {Decoder | null} decoder */
  begin(decoder) {
    this.pulls = 0;
    this.pending.clear();
    this.decoder = decoder;
  }

  followConnection() {
    const { outage } = this.connection;
    for (const stage of this.stages) {
      switchControls(stage.node, Boolean(outage));
      stage.toolbar.setSaving(false);
    }
    this.greet(); // on its return: answers may have been lost, and each scene builds on the one before
    this.wake();
  }

  /** @param {Request} request */
  send(request) {
    if (this.connection.outage) return;
    if (LATEST_ONLY.includes(request.type)) {
      const mustWait = this.pending.has(request.type);
      this.pending.set(request.type, mustWait ? request : null);
      if (mustWait) return;
    }
    this.post(request);
    this.expectAnswer();
  }

  /** @param {Request} request */
  post(request) {
    if (!this.connection.isGone) this.model.send(request);
  }

  expectAnswer() {
    if (this.inSight.size) this.watchdog.expect();
  }

  /** @param {Answer} message @param {DataView<ArrayBuffer> | undefined} bytes */
  receive(message, bytes) {
    const { reason, state } = message;
    this.watchdog.hear(reason);
    this.wake();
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
  }

  wake() {
    this.nextTick ||= requestAnimationFrame((now) => this.tick(now / 1000));
  }

  /** @param {number} now */
  tick(now) {
    this.nextTick = 0;
    const isPulling = this.state?.live && this.inSight.size && !this.connection.outage;
    if (isPulling) this.pull(now);
    else this.lastPull = 0;
    const next = this.queue.shift();
    if (next) this.scene = next.scene;
    const state = this.qualify(next && this.queue.length ? next.state : this.state);
    for (const stage of this.stages) {
      stage.showState(state);
      if (next) stage.show(next.scene, { keepTurn: this.pending.has("turn") });
    }
    if (this.queue.length || isPulling) this.wake();
  }

  /** Python's last word, with what has become of the kernel since.
   * @param {State | null} state @returns {State} */
  qualify(state) {
    const { outage } = this.connection;
    const waiting = this.watchdog.isWaiting ? WAITING : "";
    if (!state) return { status: this.model.get("notice") || waiting, outage };
    return { ...state, playing: state.playing && !outage, status: waiting || state.status, outage };
  }

  /** @param {number} now */
  pull(now) {
    const seconds = this.lastPull ? now - this.lastPull : 1 / 60;
    if (this.pulls >= MOST_UNANSWERED || (this.state?.status && this.lastPull && seconds < WAITING_POLL)) return;
    this.pulls += 1;
    this.lastPull = now;
    this.send({ type: "pull", seconds: Math.min(seconds, LONGEST_TICK) });
  }

  /** @param {string} name @param {BlobPart | undefined} bytes */
  download(name, bytes) {
    for (const stage of this.stages) stage.toolbar.setSaving(false);
    if (!bytes) return;
    const href = URL.createObjectURL(new Blob([bytes]));
    element("a", "", null, { href, download: name }).click();
    URL.revokeObjectURL(href);
  }
}
