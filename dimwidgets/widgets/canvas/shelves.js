// @ts-check
// The ipywidgets controls round an output. They talk to the kernel by themselves, so only the page shows them.

const CONTROLS = ".dw-shelf, .dw-grid, .dw-upload > :is(button, input), .jupyter-widget-Accordion";
const TOUCHES = ["pointerdown", "pointermove", "click", "keydown", "input", "change"];

/** Looked up each time, as an output is drawn before it is put on the page.
 * @param {Element} output */
const widgetOf = (output) => output.closest(".dw-bench") ?? output.closest(".dw-view");

/** @param {Element} output @param {boolean} isOff */
export function switchControls(output, isOff) {
  for (const control of widgetOf(output)?.querySelectorAll(CONTROLS) ?? []) {
    control.toggleAttribute("inert", isOff);
    control.ariaDisabled = isOff ? "true" : null;
  }
}

/** @param {Element} output @param {() => void} listener @param {AbortSignal} signal */
export function onControlTouched(output, listener, signal) {
  /** @param {Event & {buttons?: number}} event */
  const notice = ({ type, buttons, target }) => {
    if ((type === "pointermove" && !buttons) || !(target instanceof Element)) return;
    if (widgetOf(output)?.contains(target.closest(CONTROLS))) listener();
  };
  for (const type of TOUCHES) addEventListener(type, notice, { capture: true, signal });
}
