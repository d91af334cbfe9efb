// The explorer's state, and the loop that follows each change: ask Python, and then draw.

import { Answers } from "./answers.js";
import { designPanel } from "./design/design.js";
import { h } from "./dom.js";
import { endCells } from "./ends.js";
import { listenToKeys } from "./keys.js";
import { placeOf } from "./map.js";
import { belowPanel } from "./panels/below.js";
import { cellPanel } from "./panels/cell.js";
import { curvePanel } from "./panels/curve.js";
import { endsPanel } from "./panels/ends.js";
import { header } from "./panels/header.js";
import { mapPanel, offerOfDraft } from "./panels/maps.js";
import { messagePanel } from "./panels/message.js";
import { openDialog } from "./panels/open.js";
import { paintPanel } from "./panels/paint.js";
import { resultPanel } from "./panels/result.js";
import { rulePanel } from "./panels/rule.js";
import { allQueues, forPicture, urgentQueues } from "./queues.js";
import { Stage } from "./stage/stage.js";

const HOLD_MS = 40; // How long a frame waits for its answers. Without that, each edit would flicker.
const PAUSE_MS = 200; // The slower questions are asked once a finished picture has stood for so long.

export class App {
  /** Never changed in place, so a part can tell by identity whether it must draw again. */
  state = {
    map: null, // These two are the document's.
    choices: null,
    view: "route",
    tool: "paint", // Or "starts", "goals", "sketch", "pin" or "pan".
    brush: null,
    level: 0,
    shaded: null, // The name of the numbers on show.
    cursor: null, // {cell, panel, side, layer}, under the pointer or moved by the arrow keys.
    pinned: null, // The cell that the panel describes, wherever the cursor is.
    page: null, // Of the layers. At first it is the one with the start.
    step: null, // Of the route, if it is being followed.
    wave: 0, // Of the search.
    isPlaying: false,
    sketch: [], // The cells of a route that the user is drawing.
    witness: null, // {titles, routes} that show why a search is wrong on this map.
    showsTies: false,
    insists: false, // On checking the engines, however large the graph.
    theme: null, // That of the surroundings, until one is chosen.
    message: null, // {text, isError, action: {label, run}}
  };
  #document = null; // The one that `state` and the answers are of.
  #parts = [];
  #hasPaused = false;
  #pauseTimer = null;
  #holdTimer = null;
  #frame = null;
  #lastUrgent = null;
  #lastErrand = 0;
  #closing = new AbortController();

  constructor(parent, shared, { ownsWindow }) {
    Object.assign(this, { shared, ownsWindow, client: shared.client });
    this.answers = new Answers(this.client, () => this.#refresh());
    this.element = parent.appendChild(h("div.explorer", {}, h("p.loading", {}, "Waiting for Python…")));
    this.element.app = this; // For tests, and the browser's console.
    this.element.classList.toggle("embedded", !ownsWindow);
  }

  /** `begun` is the promise of the shared document's beginning. */
  async begin(begun) {
    try {
      await begun;
      this.catalogue = this.shared.catalogue;
      this.#build();
      this.shared.listeners.add(this.#follow);
      this.#follow();
      const offer = offerOfDraft(this);
      const text = [this.catalogue.note, offer?.text].filter(Boolean).join("\n");
      this.set({ message: text ? { ...offer, text } : null });
    } catch (error) {
      this.element.replaceChildren(h("p.loading", { role: "alert" }, error.message));
    }
  }

  close() {
    this.shared.listeners.delete(this.#follow);
    this.answers.want([]);
    this.#closing.abort();
    this.set({ isPlaying: false });
  }

  get menu() {
    return this.shared.menu;
  }

  get theme() {
    const { jpThemeLight, theme } = document.body.dataset; // As JupyterLab and marimo set them.
    const ofHost = jpThemeLight ? jpThemeLight === "false" : theme && theme === "dark";
    const isDark = ofHost ?? matchMedia("(prefers-color-scheme: dark)").matches;
    return this.state.theme ?? (isDark ? "dark" : "light");
  }

  set(changes) {
    const isAnotherView = changes.view && changes.view !== this.state.view;
    this.state = { ...this.state, ...(isAnotherView && { cursor: null, isPlaying: false }), ...changes };
    this.#refresh();
  }

  /** A change of the map or the rules. Those with the same `gesture` are undone as one. */
  edit(changes, gesture = null) {
    if (Object.keys(changes).some((name) => changes[name] !== this.state[name]))
      this.shared.edit(changes, gesture);
  }

  choose(side, choice, gesture = null) {
    this.edit({ choices: this.state.choices.with(side, choice) }, gesture);
  }

  say(text, { isError = false } = {}) {
    this.set({ message: text ? { text, isError } : null });
  }

  /** Ask Python for another document. If it refuses, this throws and the present one stays. */
  async replaceDocument(errand, options) {
    const number = ++this.#lastErrand;
    const before = this.#document;
    const { document, menu, note } = await this.client.ask(errand, options);
    if (number !== this.#lastErrand) return;
    if (this.#document !== before) throw new Error("The map was edited meanwhile, so it stays. Try again.");
    if (document) {
      this.shared.menu = menu;
      this.edit(document);
    }
    this.say(note);
  }

  /** Show why a promise fails, if it does. */
  attempt(promise) {
    promise.catch((error) => this.say(error.message, { isError: true }));
  }

  #build() {
    this.stage = new Stage(this);
    this.openDialog = openDialog(this);
    const part = (made) => {
      this.#parts.push(made);
      return made.element;
    };
    const controls = [
      rulePanel(this, 0),
      rulePanel(this, 1),
      paintPanel(this),
      endsPanel(this),
      mapPanel(this),
    ];
    const results = [resultPanel(this), curvePanel(this), cellPanel(this)];
    const centre = [this.stage, designPanel(this), messagePanel(this), belowPanel(this)];
    this.element.replaceChildren(
      h(
        "div.layout",
        {},
        part(header(this)),
        h("aside.controls", { "aria-label": "Rule and map" }, controls.map(part)),
        h("main", {}, centre.map(part)),
        h("aside.results", { "aria-label": "Results" }, results.map(part)),
      ),
      this.openDialog.element,
    );

    const { signal } = this.#closing;
    listenToKeys(this, signal);
    const redraw = () => this.#refresh();
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw, { signal });
    const themeWatcher = new MutationObserver(redraw);
    themeWatcher.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-theme"] });
    signal.addEventListener("abort", () => themeWatcher.disconnect());
  }

  /** Take up the shared document, if that has changed. */
  #follow = (note) => {
    const changes = note ? { message: { text: note } } : {};
    if (this.#document === this.shared.present) return this.set(changes);
    this.#document = this.shared.present;
    const { map, choices } = this.#document;
    this.answers.want([]);
    this.#lastUrgent = null;
    this.#hasPaused = false;
    clearTimeout(this.#pauseTimer);
    this.#pauseTimer = null;
    const fresh = map.shape !== this.state.map?.shape && freshFor(map);
    const outdated = { step: null, witness: null, insists: false, message: null };
    if (this.state.view !== "search") outdated.isPlaying = false;
    this.set({ map, choices, ...outdated, ...fresh, ...changes });
  };

  #awaitPause() {
    this.#pauseTimer ??= setTimeout(() => {
      this.#hasPaused = true;
      this.#refresh();
    }, PAUSE_MS);
  }

  #refresh() {
    if (!this.state.map || this.#closing.signal.aborted) return;
    const urgent = urgentQueues(this.state);
    if (!this.shared.isBacklogged) this.answers.want(this.#hasPaused ? allQueues(this.state) : urgent);

    const isNew = JSON.stringify(urgent) !== this.#lastUrgent;
    this.#lastUrgent = JSON.stringify(urgent);
    if (isNew) this.element.ariaBusy = "true";
    if (urgent.flat().every((question) => this.answers.has(question))) this.#drawSoon();
    else if (isNew) this.#holdTimer ??= setTimeout(() => this.#drawSoon(), HOLD_MS);
    else if (!this.#holdTimer) this.#drawSoon();
  }

  #drawSoon() {
    clearTimeout(this.#holdTimer);
    this.#holdTimer = null;
    this.#frame ??= requestAnimationFrame(() => {
      this.#frame = null;
      this.element.dataset.theme = this.theme;
      // The stage is last, since the others decide how much room it has.
      for (const part of this.#parts) if (part !== this.stage) part.draw(this.state);
      this.stage.drawIfChanged(this.state);
      const isComplete = forPicture(this.state).every((question) => this.answers.has(question));
      this.element.ariaBusy = String(!isComplete);
      if (isComplete) this.#awaitPause();
    });
  }
}

/** The parts of the state that start afresh with another map. An edit keeps the same `shape` object. */
function freshFor(map) {
  const names = Object.keys(map.numbers);
  return {
    tool: "paint",
    brush: { symbol: map.wallSymbol, wall: true },
    level: placeOf(map, endCells(map, "starts")[0] ?? 0).level,
    shaded: names.includes("cost") ? "cost" : (names[0] ?? null),
    cursor: null,
    pinned: null,
    sketch: [],
    page: null,
    wave: 0,
    isPlaying: false,
  };
}
