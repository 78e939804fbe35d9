// @ts-check
// The keyboard, while the focus is in a stage.

/** @import { Stage } from "./stage.js" */

const TURN_PER_PRESS = 0.1; // radians
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** Jupyter's one-letter keys are not among these: a slip from F to D D would delete the cell.
 * @param {Partial<KeyboardEvent>} event */
export const isJupyters = ({ key, ctrlKey, metaKey, altKey, shiftKey }) =>
  Boolean(ctrlKey || metaKey || altKey || key === "Escape" || (key === "Enter" && shiftKey));

/** What a key does, unless the focused element, whose tag is `focused`, has a use for it.
 * @param {Stage} stage @param {{key: string, shiftKey?: boolean}} event @param {string} focused */
export function actionOf(stage, { key, shiftKey }, focused) {
  if (key.toLowerCase() === "f") return () => stage.toggleFullScreen();
  if (key.toLowerCase() === "r") return () => stage.send({ type: "restart" });
  if (focused === "SELECT") return null;
  if (key === " ") return focused === "BUTTON" ? null : () => stage.togglePlay();
  if (!(key in ARROWS)) return null;
  const [right, up] = ARROWS[key];
  if (stage.hasTimeline && right) return () => stage.send({ type: "step", by: right * (shiftKey ? 10 : 1) });
  if (stage.hasTimeline || stage.state.has_slider || !stage.is3d) {
    return () => stage.send({ type: "nudge", by: right + up });
  }
  return () => stage.turnBy(right * TURN_PER_PRESS, -up * TURN_PER_PRESS);
}

/** @param {Stage} stage @param {AbortSignal} signal */
export function listenToKeys(stage, signal) {
  const { node } = stage;
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    if (!(event.target instanceof Element && node.contains(event.target))) return;
    // On the focused element itself: Jupyter's shortcuts match it before they look at its parents.
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isJupyters(event));
    if (event.target.tagName === "OPTION") return; // an open menu keeps every key
    const cell = node.closest(".jp-Cell");
    if (event.key === "Escape" && cell instanceof HTMLElement) cell.focus({ preventScroll: true });
    const action = !isJupyters(event) && actionOf(stage, event, event.target.tagName);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  // On the window and capturing, so as to come before Jupyter's listener on the document.
  addEventListener("keydown", press, { capture: true, signal });
}
