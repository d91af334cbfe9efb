// Under the picture: the view's own controls, a line on how to read it, and the level, page and zoom.

import { button, h, plural } from "../dom.js";
import { levelsOf } from "../map.js";
import { layersOf, sketchOf } from "../questions.js";
import { VIEWS } from "../stage/views.js";
import { chooseTool, shortenSketch } from "../tools.js";
import { compareTable } from "./compare.js";
import { player } from "./player.js";

export function belowPanel(app) {
  const extras = { player: player(app), sketch: sketchControls(app), tables: compareTable(app) };
  const status = h("output.status");
  const caption = h("span.faint");
  const levels = pager("level", (level) => app.set({ level, cursor: null }));
  const pages = pager("page", (page) => app.set({ page, cursor: null }));
  const zoom = (label, name, factor) => button(label, () => app.stage.zoomBy(factor), { "aria-label": name });
  const zooms = h(
    "div.joined",
    {},
    zoom("−", "Zoom out", 1 / 1.5),
    zoom("Fit", "Fit", 0),
    zoom("+", "Zoom in", 1.5),
  );
  const element = h(
    "div.below.stack",
    {},
    Object.values(extras).map((extra) => extra.element),
    h("div.row", {}, h("p.caption", {}, status, " ", caption), pages.element, levels.element, zooms),
  );

  function draw(state) {
    const view = VIEWS[state.view];
    element.hidden = !view.picture;
    if (!view.picture) return;
    const wanted = state.view === "route" && state.tool === "sketch" ? "sketch" : view.controls;
    for (const [name, extra] of Object.entries(extras)) extra.element.hidden = name !== wanted;
    // Drawing the controls gives their status, which while a route is followed or drawn needs all the room.
    status.textContent = extras[wanted]?.draw(state) ?? "";
    caption.textContent = status.textContent && state.view !== "search" ? "" : view.caption(app);
    levels.show(state.level, levelsOf(state.map), `level ${state.level}, of ${levelsOf(state.map)} from 0`);
    const { page = 0, pages: count = 1, count: states = 0 } = app.answers.to(layersOf(state)) ?? {};
    pages.show(page, count, `${plural(states, "state")}, page ${page + 1} of ${count}`);
  }
  return { element, draw };
}

function sketchControls(app) {
  const element = h(
    "div.row",
    {},
    h("p.faint.caption", {}, "Drag to draw. Click for a diagonal or a jump, and on the last cell to stay."),
    button("Take back", () => shortenSketch(app), { title: "Key: Backspace" }),
    button("Begin again", () => chooseTool(app, "sketch"), { title: "Key: R" }),
    button("Done", () => app.set({ tool: "paint" }), { title: "Key: Esc" }),
  );
  const draw = (state) => (state.sketch.length ? (app.answers.to(sketchOf(state))?.verdict ?? "…") : "");
  return { element, draw };
}

function pager(noun, go) {
  let [at, count] = [0, 1];
  const label = h("span");
  const turn = (text, name, by) =>
    button(text, () => go((at + by + count) % count), { "aria-label": `${name} ${noun}` });
  const element = h("div.row.pager", {}, turn("‹", "Previous", -1), label, turn("›", "Next", 1));
  function show(index, total, text) {
    [at, count] = [index, total];
    element.hidden = total < 2;
    label.textContent = text;
  }
  return { element, show };
}
