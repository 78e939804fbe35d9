// What the pointer does on a panel: hover, click, drag a point, lasso, turn, pan and zoom.

const CLICK_SLOP = 4; // pixels
const TURN_PER_PIXEL = 0.01;
const SCROLL_PAUSE = 400; // ms

function startLasso(surface, stage, { px, py }) {
  const path = new Path2D();
  path.moveTo(px, py);
  surface.lasso = path;
  return {
    move: (at) => path.lineTo(at.px, at.py),
    end(moved) {
      surface.lasso = null;
      stage.send({ type: "lasso", rows: moved ? surface.rowsInside(path) : [] });
    },
  };
}

function startDrag(surface, stage, { mark, index, row }) {
  const { viewport } = surface;
  const report = (released) => {
    const place = viewport.invert(surface.held.px, surface.held.py);
    stage.send({ type: "drag", panel: surface.panel.name, ...place, mark: mark.drag, index, row, released });
  };
  return {
    move({ px, py }) {
      viewport.frozen = true; // limits that followed the point would run away from the pointer
      surface.held = { mark: mark.drag, index, px, py };
      report(false);
    },
    end(moved) {
      if (moved) report(true);
      [surface.held, viewport.frozen] = [null, false];
    },
  };
}

function chooseGesture(surface, stage, event, at) {
  const hit = surface.pick(at.px, at.py);
  const hasRows = surface.targets.some(({ mark }) => mark.rows);
  if (stage.canLasso && hasRows && (stage.lassoing || event.shiftKey)) return startLasso(surface, stage, at);
  if (surface.panel.centre) return { move: ({ dx, dy }) => stage.turnBy(dx * TURN_PER_PIXEL, dy * TURN_PER_PIXEL) };
  if (stage.isLive && hit?.mark.drag) return startDrag(surface, stage, hit);
  return { move: ({ dx, dy }) => surface.panel.is_map && surface.viewport.panBy(dx, dy) };
}

export function listenToPointer(surface, stage) {
  const { canvas } = surface;
  const locate = (event) => ({ px: event.offsetX, py: event.offsetY });
  let gesture = null;
  let aimed = false; // whether the pointer came here itself, rather than the page scrolling under it

  canvas.onpointerdown = (event) => {
    if (event.button !== 0 || !surface.viewport.box) return;
    const at = locate(event);
    gesture = { ...chooseGesture(surface, stage, event, at), last: at, moved: false };
    canvas.setPointerCapture(event.pointerId);
  };

  canvas.onpointermove = (event) => {
    const { px, py } = locate(event);
    aimed ||= event.timeStamp - stage.lastScroll > SCROLL_PAUSE;
    if (!gesture) {
      const hit = surface.pick(px, py);
      canvas.style.cursor = stage.lassoing ? "crosshair" : hit?.mark.drag || surface.panel.centre ? "grab" : "";
      return stage.hover({ surface, x: event.clientX, y: event.clientY });
    }
    const [dx, dy] = [px - gesture.last.px, py - gesture.last.py];
    if (!gesture.moved && Math.hypot(dx, dy) < CLICK_SLOP) return;
    Object.assign(gesture, { moved: true, last: { px, py } }).move({ px, py, dx, dy });
    stage.hover(null);
    stage.redraw();
  };

  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!gesture) return;
    const { px, py } = locate(event);
    if (!gesture.moved && !surface.lasso && event.type === "pointerup") {
      const row = surface.pick(px, py)?.row ?? null;
      stage.send({ type: "click", panel: surface.panel.name, ...surface.viewport.invert(px, py), row });
    }
    gesture.end?.(gesture.moved);
    gesture = null;
    stage.redraw();
  };

  canvas.onpointerleave = () => {
    aimed = false;
    stage.hover(null);
  };
  canvas.ondblclick = () => stage.resetZoom();

  // The wheel must never trap a reader who is scrolling through the lesson.
  const zoom = (event) => {
    aimed &&= event.timeStamp - stage.lastScroll > SCROLL_PAUSE;
    const canZoom = surface.panel.is_map && (event.deltaY < 0 || surface.viewport.zoom > 1);
    if (!canZoom || !(aimed || event.ctrlKey)) return;
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    surface.viewport.zoomBy(Math.exp(-pixels * 0.003), event.offsetX, event.offsetY);
    stage.redraw();
  };
  canvas.addEventListener("wheel", zoom, { passive: false });
}
