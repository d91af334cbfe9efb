// Playing and stepping along the route, or through the waves of the search.

import { button, clamp, h, plural, short } from "../dom.js";
import { placeOf } from "../map.js";
import { layersOf, ROUTE, SEARCH, stepOnShow } from "../questions.js";
import { stateAt } from "../stage/route.js";

const MOST_SECONDS = 10; // For the whole of a long one.
const FRAMES_PER_SECOND = 30;

// A track is what the player moves along. It is `at` one of `count` places, or at null for the whole.

function searchTrack(app) {
  const { costs = [], settled } = app.answers.to(SEARCH) ?? {};
  const at = Math.min(app.state.wave, Math.max(0, costs.length - 1));
  return {
    at,
    count: costs.length,
    perSecond: 7,
    text: costs.length ? `cost ${short(costs[at])}: ${plural(settled[at], "node")} settled.` : "…",
    go: (wave, isPlaying) => app.set({ wave, isPlaying }),
  };
}

function routeTrack(app) {
  const route = app.answers.to(ROUTE);
  const { step: at, map } = app.state;
  const count = route?.found ? route.cells.length : 0;
  const now = stepOnShow(app);
  const move = at === 0 ? "Start" : `Move ${at?.toLocaleString("en")} of ${(count - 1).toLocaleString("en")}`;
  const words = now && [at > 0 && now.move, `cost so far ${now.cost}`, now.state].filter(Boolean).join(" · ");

  /** The picture goes where the traveller does: to its level, its page of layers and its part of the map. */
  function go(step, isPlaying) {
    const cell = route.cells[step];
    const layers = app.answers.to(layersOf(app.state));
    const wanted = layers?.pagesOfRouteStates[stateAt(route, step)];
    // The first page on show was asked for as null. Naming it now would ask for it again.
    const page = wanted === layers?.page ? app.state.page : wanted;
    app.set({ step, isPlaying, page, level: placeOf(map, cell).level, witness: null });
    app.stage.reveal(cell);
  }
  return {
    at,
    count,
    perSecond: 3,
    go,
    text: at === null ? "" : `${move}: ${words ?? "…"}`,
  };
}

/** The keys work in every view, by going to the route's if this one has nothing to play. */
function trackOf(app) {
  const { view, tool } = app.state;
  if (view === "search") return searchTrack(app);
  if (tool === "sketch") app.set({ tool: "paint" });
  if (view !== "layers" && view !== "route") app.set({ view: "route" });
  return routeTrack(app);
}

export function stepBy(app, by) {
  const { at, count, go } = trackOf(app);
  if (count > 0) go(clamp((at ?? (by > 0 ? -1 : count)) + by, 0, count - 1), false);
}

export function togglePlaying(app) {
  const { at, count, go } = trackOf(app);
  const { isPlaying } = app.state;
  if (count > 0) go(!isPlaying && (at === null || at >= count - 1) ? 0 : at, !isPlaying);
}

export function player(app) {
  const play = h("button.primary.play", {
    type: "button",
    title: "Key: P",
    onclick: () => togglePlaying(app),
  });
  const range = h("input", { type: "range", min: 0, "aria-label": "Progress" });
  range.addEventListener("input", () => trackOf(app).go(range.valueAsNumber, false));
  const whole = button("Whole route", () => app.set({ step: null, isPlaying: false }), { title: "Key: Esc" });
  const steps = h(
    "div.joined",
    {},
    button("Back", () => stepBy(app, -1), { title: "Key: ," }),
    button("Step", () => stepBy(app, 1), { title: "Key: ." }),
  );
  const element = h("div.row.player", {}, play, steps, range, whole);

  let isWaiting = false;
  function playOn({ count, perSecond }) {
    if (isWaiting) return;
    isWaiting = true;
    const rate = Math.max(perSecond, count / MOST_SECONDS);
    const stride = Math.ceil(rate / FRAMES_PER_SECOND);
    const advance = () => {
      isWaiting = false;
      const track = app.state.isPlaying && trackOf(app);
      if (!track?.count) return;
      const next = Math.min(track.count - 1, track.at + stride);
      track.go(next, next < track.count - 1);
    };
    setTimeout(advance, (1000 * stride) / rate);
  }

  function draw(state) {
    const isSearch = state.view === "search";
    const track = isSearch ? searchTrack(app) : routeTrack(app);
    play.textContent = state.isPlaying ? "Pause" : "Play";
    whole.hidden = isSearch;
    whole.disabled = track.at === null;
    range.max = Math.max(0, track.count - 1);
    range.value = track.at ?? range.max;
    if (state.isPlaying && track.count > 0 && (isSearch || stepOnShow(app))) playOn(track);
    return track.text;
  }
  return { element, draw };
}
