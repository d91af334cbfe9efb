// What a click or the space bar does on a cell, with each tool.

import { endCells, withEndsMoved } from "./ends.js";
import { brushFrom, eraserOf, kindAt, painted } from "./map.js";

export const TOOLS = { sketch: "Draw a route", pin: "Pin", pan: "Pan" };

export function useTool(app, cell) {
  const { map, tool } = app.state;
  if (tool === "starts" || tool === "goals") placeEnd(app, tool, cell);
  else if (tool === "sketch") extendSketch(app, [cell]);
  else if (tool === "pin") togglePin(app, cell);
  else app.edit({ map: painted(map, [cell], brushAt(app.state, cell)) });
}

/** The view of the best wall asks for a click on one, so there any brush takes a wall away. */
export function brushAt({ map, brush, view }, cell) {
  return view === "savings" && kindAt(map, cell).wall ? eraserOf(map) : brushFrom(map, cell, brush);
}

export function placeEnd(app, role, cell) {
  const moved = withEndsMoved(app.state.map, role, null, cell);
  if (moved) app.edit({ map: moved });
  else app.say("That is a wall. Choose an open cell.");
}

export function togglePin(app, cell) {
  app.set({ pinned: app.state.pinned === cell ? null : cell });
}

/** A route is drawn in the first view, from the start if there is only one. */
export function chooseTool(app, tool) {
  const starts = endCells(app.state.map, "starts");
  const sketch = starts.length === 1 ? [starts[0]] : [];
  app.set(tool === "sketch" ? { tool, sketch, view: "route", step: null, isPlaying: false } : { tool });
}

export function extendSketch(app, cells) {
  app.set({ sketch: [...app.state.sketch, ...cells], view: "route" });
}

export function shortenSketch(app) {
  app.set({ sketch: app.state.sketch.slice(0, -1) });
}
