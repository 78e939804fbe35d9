// @ts-check
// Whether the kernel is there, and whether it answers. Neither costs an idle kernel anything.

/** @import { Model } from "./types.js" */

const GONE = "This widget's kernel has stopped: run this cell again, or start the demonstration again.";
const CUT_OFF =
  "No connection to the kernel. If it does not return, run this cell again, or start the demonstration again.";
const LAST_STATUSES = ["restarting", "autorestarting", "terminating", "dead"];
export const SILENCE = 250; // ms before a ping
export const PATIENCE = 400; // ms for its answer

export class Connection {
  /** Empty while the kernel can be reached; otherwise what to tell the reader. */
  outage = "";

  /** @param {Model} model @param {() => void} onChange */
  constructor(model, onChange) {
    this.onChange = onChange;
    const kernel = model.widget_manager?.kernel;
    const check = () => {
      if (kernel.isDisposed || LAST_STATUSES.includes(kernel.status)) this.report(GONE);
      else this.report(kernel.connectionStatus === "connected" ? "" : CUT_OFF);
    };
    // A restart that another window asked for shows only in who signs the kernel's messages.
    let session = "";
    /** @param {unknown} _ @param {{header: {session: string}, content: {execution_state?: string}}} message */
    const checkSigner = (_, { header, content }) => {
      if (content.execution_state !== "busy") return;
      session ||= header.session;
      if (header.session !== session) this.report(GONE);
    };
    const slots = { statusChanged: check, connectionStatusChanged: check, disposed: check, iopubMessage: checkSigner };
    for (const [signal, slot] of Object.entries(slots)) kernel?.[signal]?.connect(slot);
    this.close = () => {
      for (const [signal, slot] of Object.entries(slots)) kernel?.[signal]?.disconnect(slot);
    };
  }

  /** ipywidgets marks an output that has no kernel behind it, as in a notebook saved with its widgets.
   * @param {Element} output */
  inspect(output) {
    if (output.matches(".jupyter-widgets-disconnected")) this.report(GONE);
  }

  get isGone() {
    return this.outage === GONE;
  }

  /** @param {string} outage */
  report(outage) {
    if (this.isGone || outage === this.outage) return;
    this.outage = outage;
    this.onChange();
  }
}

/** The kernel answers in order, so the answer to one ping vouches for all that was sent before it. */
export class Watchdog {
  isWaiting = false;
  needsPing = false;
  awaitsPing = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  timer;

  /** @param {() => void} ping @param {() => void} onWaiting */
  constructor(ping, onWaiting) {
    this.ping = ping;
    this.onWaiting = onWaiting;
  }

  /** Something has gone to the kernel. */
  expect() {
    this.needsPing = true;
    this.timer ??= setTimeout(() => this.probe(), SILENCE);
  }

  probe() {
    [this.needsPing, this.awaitsPing] = [false, true];
    this.timer = setTimeout(() => {
      this.isWaiting = true;
      this.onWaiting();
    }, PATIENCE);
    this.ping();
  }

  /** @param {string} reason */
  hear(reason) {
    const isOwed = this.needsPing || (this.awaitsPing && reason !== "ping");
    this.rest();
    if (isOwed) this.expect();
  }

  rest() {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.isWaiting = this.needsPing = this.awaitsPing = false;
  }
}
