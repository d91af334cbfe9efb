// The canvas in the middle, on which the view's picture is drawn.

import { h, onChange } from "../dom.js";
import { inspectionOf, TIES } from "../questions.js";
import { forPicture } from "../queues.js";
import { Bitmap } from "./bitmap.js";
import { drawCursor } from "./cursor.js";
import { Camera, layOut } from "./layout.js";
import { planLegend } from "./legend.js";
import { endsKey } from "./meanings.js";
import { drawPanel } from "./panel.js";
import { Pen } from "./pen.js";
import { listenToPointer } from "./pointer.js";
import { drawLinks } from "./route.js";
import { VIEWS } from "./views.js";

export class Stage {
  panels = [];
  frames = [];
  #app;
  #camera = new Camera();
  #bitmaps = [];
  #shape = null;
  #room = null;

  constructor(app) {
    this.#app = app;
    this.canvas = h("canvas", { tabindex: 0, role: "application" });
    this.element = h("div.stage", {}, this.canvas);
    listenToPointer(app, this);
    new ResizeObserver(() => app.set({})).observe(this.element);
  }

  /** A large map is slow to draw, and most answers are for the panels beside it. */
  drawIfChanged(state) {
    const questions = [...forPicture(state), state.showsTies && TIES, inspectionOf(state)];
    const arrived = questions.map((question) => question && this.#app.answers.has(question));
    this.#drawOnChange(state, this.#app.theme, String(arrived));
  }

  #drawOnChange = onChange((state) => this.#draw(state));

  #draw(state) {
    const pen = this.#clear();
    if (!pen || !VIEWS[state.view].picture) return;
    if (String(state.map.shape) !== this.#shape) this.#camera = new Camera();
    this.#shape = String(state.map.shape);

    const { width, height } = this.element.getBoundingClientRect();
    const { panels, legend } = VIEWS[state.view].picture(this.#app, pen.theme);
    const key = planLegend(pen, [...legend, ...endsKey(state.map, panels, pen.theme)], width);
    this.panels = panels;
    this.#room = { width, height: height - key.height, em: pen.em };
    this.#layOut();
    this.#bitmaps = panels.map((_, index) => this.#bitmaps[index] ?? new Bitmap());

    for (const [index, panel] of panels.entries())
      drawPanel(pen, this.frames[index], panel, this.#bitmaps[index], state.map.numbers[state.shaded]);
    drawLinks(pen, this.frames, panels);
    const last = this.frames.at(-1);
    key.draw(last.top + last.height + 0.5 * pen.em);
    // A cell's edges would hide the route that is being drawn or followed.
    const hasEdges = state.tool !== "sketch" && state.step === null;
    drawCursor(pen, this.frames, panels, state, hasEdges && this.#app.answers.to(inspectionOf(state)));
    this.canvas.ariaLabel = `The map. ${panels.map((panel) => panel.title).join(". ")}. Arrow keys move a cursor, and Space paints.`;
  }

  cursorOn(panel, cell) {
    const { side = 0, layer } = this.panels[panel] ?? {};
    return { cell, panel, side, layer };
  }

  /** The map under `point` stays where it is. A factor of 0 fits the whole map. */
  zoomBy(factor, point = null) {
    if (this.element.hidden) return;
    const index = point ? this.frames.findIndex((frame) => frame.contains(point)) : -1;
    const before = this.frames[index];
    this.#camera.zoom *= factor;
    this.#layOut();
    if (before) {
      const after = this.frames[index];
      const drift = (at, origin) => (at - before[origin]) / before.scale - (at - after[origin]) / after.scale;
      this.#camera.col += drift(point.x, "originX");
      this.#camera.row += drift(point.y, "originY");
    }
    this.panBy(0, 0);
  }

  panBy(across, down) {
    this.#camera.col += across / this.frames[0].scale;
    this.#camera.row += down / this.frames[0].scale;
    this.#layOut();
    this.#app.set({});
  }

  /** Pan just enough to bring a cell into sight. */
  reveal(cell) {
    const [frame] = this.frames;
    if (!frame) return;
    const { x, y } = frame.pointOf(cell);
    const past = (at, edge, size) =>
      Math.min(0, at - frame.scale - edge) + Math.max(0, at + frame.scale - edge - size);
    this.panBy(past(x, frame.left, frame.width), past(y, frame.top, frame.height));
  }

  /** A PNG of what is on show, without the cursor. */
  picture() {
    this.drawIfChanged({ ...this.#app.state, cursor: null, pinned: null });
    return new Promise((resolve) => this.canvas.toBlob(resolve));
  }

  #layOut() {
    const { map, level } = this.#app.state;
    this.frames = layOut(map, level, this.#camera, this.panels.length, this.#room);
  }

  /** A pen for the blank canvas, or null if that is hidden. */
  #clear() {
    const { width, height } = this.element.getBoundingClientRect();
    if (width < 1 || height < 1) return null;
    const pixels = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    if (this.canvas.width !== pixels.width || this.canvas.height !== pixels.height)
      Object.assign(this.canvas, pixels);
    const context = this.canvas.getContext("2d");
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    const theme = this.#app.catalogue.themes[this.#app.theme];
    context.fillStyle = theme.paper;
    context.fillRect(0, 0, width + 1, height + 1);
    const { fontSize, fontFamily } = getComputedStyle(this.canvas);
    return new Pen(context, theme, Number.parseFloat(fontSize), fontFamily);
  }
}
