// Ticks, their labels and the axes' names.

export function formatNumber(value, digits = 6) {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(digits));
  const text = size && (size >= 1e6 || size < 1e-4) ? rounded.toExponential().replace("+", "") : String(rounded);
  return text.replaceAll("-", "−");
}

function linearTicks(low, high, most, whole) {
  const rough = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max([1, 2, 5, 10].find((factor) => factor * power >= rough) * power, whole ? 1 : 0);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return count > 0 && count < 100 ? Array.from({ length: count }, (_, k) => (first + k) * step) : [];
}

function logTicks(low, high, most) {
  const decades = Math.log10(high / low);
  if (decades < 0.7) return linearTicks(low, high, most);
  const factors = 3 * decades <= most ? [1, 2, 5] : [1];
  const powers = linearTicks(Math.floor(Math.log10(low)), Math.log10(high), most, true);
  return powers.flatMap((power) => factors.map((f) => f * 10 ** power)).filter((v) => v >= low && v <= high);
}

function ticks(own, low, high, most, log, whole) {
  if (own) return own.filter(([value]) => value >= low && value <= high);
  most = Math.min(Math.max(3, most), 9);
  const values = log ? logTicks(low, high, most) : linearTicks(low, high, most, whole);
  return values.map((value) => [value, formatNumber(value)]);
}

export const hasAxes = (panel) => panel.axes && !panel.centre;

/** The plotting area. Its margins do not depend on the ticks, so that it holds still while they change. */
export function plotBox(context, panel, width, height, em) {
  const tickWidth = panel.yticks ? Math.max(0, ...panel.yticks.map(([, t]) => context.measureText(t).width)) : 2.7 * em;
  const shown = hasAxes(panel);
  const left = 1 + (shown ? tickWidth + 0.5 * em : 0) + (panel.ylabel ? 1.4 * em : 0);
  const bottom = 1 + (shown && panel.xticks?.length !== 0 ? 1.5 * em : 0) + (panel.xlabel ? 1.3 * em : 0);
  const [top, right] = shown ? [0.5 * em, 0.9 * em] : [1, 1];
  return { left, top, width: width - left - right, height: height - top - bottom };
}

export function drawAxes({ context, viewport, theme, em, height }) {
  const { panel, box } = viewport;
  const [right, bottom] = [box.left + box.width, box.top + box.height];
  const write = (text, x, y, textAlign, textBaseline, room) =>
    Object.assign(context, { textAlign, textBaseline }).fillText(text, x, y, room);
  Object.assign(context, { lineWidth: 1, fillStyle: theme.muted });
  context.beginPath();
  if (hasAxes(panel)) {
    const [low, high] = [viewport.invert(box.left - 0.5, bottom + 0.5), viewport.invert(right + 0.5, box.top - 0.5)];
    context.moveTo(box.left, box.top);
    context.lineTo(box.left, bottom);
    context.lineTo(right, bottom);
    for (const [value, text] of ticks(panel.xticks, low.x, high.x, box.width / em / 3.6, panel.xlog, panel.whole_x)) {
      context.rect(viewport.x(value), bottom, 0, 3);
      write(text, viewport.x(value), bottom + 0.45 * em, "center", "top");
    }
    for (const [value, text] of ticks(panel.yticks, low.y, high.y, box.height / em / 1.8, panel.ylog)) {
      context.rect(box.left - 3, viewport.y(value), 3, 0);
      write(text, box.left - 5, viewport.y(value), "right", "middle", box.left - 5 - (panel.ylabel ? 1.2 * em : 0));
    }
  } else context.rect(box.left - 0.5, box.top - 0.5, box.width + 1, box.height + 1);
  context.strokeStyle = hasAxes(panel) ? theme.muted : theme.faint;
  context.stroke();
  context.fillStyle = theme.ink;
  write(panel.xlabel, box.left + box.width / 2, height, "center", "bottom", box.width + em);
  context.save();
  context.rotate(-Math.PI / 2);
  write(panel.ylabel, -box.top - box.height / 2, 1, "center", "top", box.height + em);
  context.restore();
}
