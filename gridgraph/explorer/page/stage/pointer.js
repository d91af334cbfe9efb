// The mouse, pen or finger on the picture: painting, drawing a route, dragging an end, panning and zooming.

import { MOST_LONE_ENDS, withEndsMoved } from "../ends.js";
import { cellsBetween, painted } from "../map.js";
import { brushAt, extendSketch, shortenSketch, togglePin } from "../tools.js";
import { distanceOf } from "./pen.js";

const GRAB_RADIUS = 8; // On a large map an end is drawn larger than its cell, and can be grabbed there.

export function listenToPointer(app, stage) {
  const { canvas } = stage;
  let drag = null; // While a button is down, the function that follows the pointer.
  const pointOf = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  canvas.addEventListener("pointerdown", (event) => {
    const point = pointOf(event);
    const frame = stage.frames.find((each) => each.contains(point, GRAB_RADIUS));
    if (!frame || frame.map.shape !== app.state.map.shape) return;
    canvas.setPointerCapture(event.pointerId);
    const { tool } = app.state;
    const pans = event.button !== 0 || event.shiftKey || tool === "pan";
    if (pans) drag = panning(stage, point);
    else if (tool === "pin") togglePin(app, frame.cellNear(point));
    else drag = tool === "sketch" ? sketching(app, frame, point) : editing(app, frame, point);
    drag?.(point);
    app.set({ cursor: null }); // Before the edit, this would spend a frame on the old map.
  });
  canvas.addEventListener("pointermove", (event) => {
    if (drag) drag(pointOf(event));
    else hover(app, stage, pointOf(event));
  });
  canvas.addEventListener("lostpointercapture", () => {
    drag = null;
  });
  canvas.addEventListener("pointerleave", () => app.set({ cursor: null }));
  canvas.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    event.stopPropagation();
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      // In a notebook the wheel scrolls past, until the map has been clicked.
      if (!(app.ownsWindow || event.ctrlKey || canvas.matches(":focus"))) return;
      event.preventDefault();
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : 30 * event.deltaY;
      stage.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 150 : 400)), pointOf(event));
    },
    { passive: false },
  );
}

function hover(app, stage, point) {
  const { cursor, map, tool } = app.state;
  const panel = stage.frames.findIndex((frame) => frame.contains(point) && frame.map.shape === map.shape);
  const frame = stage.frames[panel];
  const canGrab = frame && (tool === "pan" || (tool === "paint" && endNear(map, frame, point)));
  stage.canvas.style.cursor = canGrab ? "grab" : frame ? "crosshair" : "default";
  const next = frame ? stage.cursorOn(panel, frame.cellNear(point)) : null;
  if (next?.cell !== cursor?.cell || next?.panel !== cursor?.panel) app.set({ cursor: next });
}

function panning(stage, start) {
  let last = start;
  return (point) => {
    stage.panBy(last.x - point.x, last.y - point.y);
    last = point;
  };
}

/** Pressing on the route's last cell only takes it up again. A click there, with no drag, stays in place. */
function sketching(app, frame, start) {
  let last = frame.cellNear(start);
  let mayStay = last === app.state.sketch.at(-1);
  extendSketch(app, [last]);
  return (point) => {
    const cell = frame.cellNear(point);
    if (cell === last) return;
    if (mayStay) shortenSketch(app);
    extendSketch(app, cellsBetween(app.state.map, last, cell).slice(1));
    [last, mayStay] = [cell, false];
  };
}

function editing(app, frame, start) {
  const { map, tool } = app.state;
  const gesture = {};
  const grabbed = tool === "paint" ? endNear(map, frame, start) : { role: tool, cells: null };
  if (grabbed) {
    // Each move starts from the map as it was, so the end leaves no trail.
    let lastCell = tool === "paint" ? frame.cellNear(start) : null;
    return (point) => {
      const cell = frame.cellNear(point);
      const moved = cell === lastCell ? null : withEndsMoved(map, grabbed.role, grabbed.cells, cell);
      lastCell = cell;
      if (moved) app.edit({ map: moved }, gesture);
    };
  }
  if (!frame.contains(start)) return null;
  let last = frame.cellNear(start);
  const stroke = brushAt(app.state, last);
  return (point) => {
    const cell = frame.cellNear(point);
    if (app.state.map.shape !== map.shape) return;
    app.edit({ map: painted(app.state.map, cellsBetween(map, last, cell), stroke) }, gesture);
    last = cell;
  };
}

/** The end under the pointer. One that is a symbol or a whole region is painted on instead. */
function endNear(map, frame, point) {
  const under = frame.cellNear(point);
  for (const role of ["starts", "goals"]) {
    const { cells = [] } = map[role];
    if (cells.length > MOST_LONE_ENDS) continue;
    const cell = cells.find((each) => {
      const centre = frame.pointOf(each);
      return each === under || (centre.isOnLevel && distanceOf(centre, point) < GRAB_RADIUS);
    });
    if (cell !== undefined) return { role, cells: [cell] };
  }
  return null;
}
