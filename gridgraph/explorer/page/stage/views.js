// The views. Each names its questions, and turns their answers into a picture, {panels, legend}, and a caption.
//
// A panel has a `title`, and may have `heat` (see bitmap.js), a `route`, and the `side` or `layer` that it
// shows. A layer draws only the legs in its `routeState`, and a `plain` route has one colour. With `numbers`,
// the heat's values are written in the cells, and stand out "on route" or "on walls". overlays.js draws
// `step`, `marks`, `rings` and `refused`.

import { plural, short } from "../dom.js";
import { nameOf } from "../map.js";
import { hasStateColors, stateColor } from "./colors.js";
import { endsKey, mapKey, marksKey, routeKey } from "./meanings.js";
import { showsEnd } from "./overlays.js";
import { MOST_LINKS } from "./route.js";

const STEPS_ON_A_PAGE = 200; // As in answers/route.py.
const WALL_SHARE = 0.6;

export const routeOf = (side) => ["route", { side }];
export const sizeOf = (side) => ["size", { side }];
export const approachesOf = (side) => ["approaches", { side }];
export const layersOf = (state) => ["layers", { page: state.page }];
export const sketchOf = ({ tool, sketch }) =>
  tool === "sketch" && sketch.length ? ["follow", { cells: sketch }] : null;
const stepsOf = ({ step }) =>
  step === null ? null : ["steps", { page: Math.floor(step / STEPS_ON_A_PAGE) }];
export const SEARCH = ["search"];
export const SAVINGS = ["savings"];
export const TIES = ["ties"];
export const MACHINE = ["machine"];
export const EXAMINATION = ["examination"];
export const SIDES = [0, 1];

export const VIEWS = {
  route: {
    label: "Route",
    questions: (state) => [stepsOf(state), sketchOf(state)],
    controls: "player",
    picture: (app, theme) => routeVariant(app.state).picture(app, theme),
    caption: (app) => routeVariant(app.state).caption,
  },
  layers: {
    label: "Layers",
    questions: (state) => [layersOf(state), stepsOf(state)],
    controls: "player",
    picture: layersPicture,
    caption: layersCaption,
  },
  search: {
    label: "Search",
    questions: (state) => [layersOf(state), SEARCH],
    controls: "player",
    picture: searchPicture,
    caption: () =>
      "Nodes are settled cheapest first, in all the layers at once, until a goal is among them or none is left.",
  },
  savings: {
    label: "Best wall",
    questions: () => [SAVINGS],
    picture: savingsPicture,
    caption: savingsCaption,
  },
  compare: {
    label: "Compare",
    questions: () => [routeOf(1), ...SIDES.map(sizeOf)],
    timedQuestions: SIDES.map(approachesOf),
    controls: "tables",
    picture: comparePicture,
    caption: () => "One map, two graphs. The shading shows where a search works before it can stop.",
  },
  design: { label: "Design", questions: () => [MACHINE], slowQuestions: [EXAMINATION] },
};

/** The move, the state, the cost so far and the marks, if the route is being followed. */
export function stepOnShow({ state, answers }) {
  const found = answers.to(stepsOf(state));
  return found?.steps[state.step - found.first];
}

function routeVariant({ tool, witness }) {
  if (tool === "sketch") return { picture: sketchPicture, caption: "Click the cell where it starts." };
  if (witness)
    return {
      picture: witnessPicture,
      caption: "The simpler search goes wrong here. Undo brings back your map.",
    };
  return {
    picture: routePicture,
    caption: "Drag to paint or erase, or to move S and G. Play or step to follow the route.",
  };
}

function routePicture(app, theme) {
  const { state, answers } = app;
  const route = answers.to(routeOf(0));
  const ties = state.showsTies && answers.to(TIES)?.cells;
  const heat = ties && {
    values: ties,
    ramp: [theme.ties, theme.ties],
    low: 1,
    high: 1,
    wallShare: WALL_SHARE,
  };
  const isFollowing = state.step !== null;
  const marks = isFollowing
    ? { now: stepOnShow(app)?.marks }
    : { now: route?.lastMarks, before: route?.firstMarks };
  const title = answers.errorOf(routeOf(0)) ? "No answer" : summary(route);
  return {
    panels: [{ title, route, heat, marks, step: state.step }],
    legend: [
      ...routeKey(route, theme),
      ...marksKey(marks, theme),
      ties && { swatch: theme.ties, label: "on a best route" },
      ...mapKey(state, theme),
    ],
  };
}

function sketchPicture({ state, answers }, theme) {
  const { route, refused = null } = answers.to(sketchOf(state)) ?? {};
  const rest = refused === null ? null : state.sketch.slice(refused - 1);
  return {
    panels: [
      {
        title: `Your route: ${summary(route, true)}${rest ? ", until it is refused" : ""}`,
        route,
        refused: rest,
      },
    ],
    legend: [
      ...routeKey(route, theme),
      rest && { line: theme.refused, label: "refused" },
      ...mapKey(state, theme),
    ],
  };
}

function witnessPicture({ state }, theme) {
  const { titles, routes } = state.witness;
  return {
    panels: SIDES.map((side) => ({ title: titles[side], route: routes[side], plain: true })),
    legend: [...plainKey(routes, theme), ...mapKey(state, theme)],
  };
}

function layersPicture(app, theme) {
  const { state, answers } = app;
  const found = answers.to(layersOf(state));
  if (!found?.count) return placeholder(app, theme);
  const route = answers.to(routeOf(0));
  const heat = { ramp: theme.costs, low: 0, high: found.highest };
  const panels = layerPanels(found, theme, heat, route, state.step);
  return {
    panels,
    legend: [
      ...costKey(found.highest, found.isCut ? "not reached within the route's cost" : "not reached", theme),
      ...marksKey({ now: found.layers[0].marks }, theme),
      ...layeredRouteKey(route, theme),
      ...endsKey(state.map, theme, (name) => panels.some((panel) => showsEnd(panel, name))),
    ],
  };
}

function layersCaption({ state, answers }) {
  const { count, pages } = answers.to(layersOf(state)) ?? {};
  const changes = (answers.to(routeOf(0))?.legLengths?.length ?? 1) - 1;
  if (count === 1) return "Only one state is reached, so the graph is one copy of the map.";
  const copies = "Each state has its own copy of the map.";
  if (changes === 0) return copies;
  if (changes > MOST_LINKS)
    return `${copies} The route changes state ${changes} times. Step along it to see each.`;
  return `${copies} A dashed arrow is a move from one to another${pages > 1 ? " on this page" : ""}.`;
}

function searchPicture(app, theme) {
  const { state, answers } = app;
  const found = answers.to(layersOf(state));
  const costs = answers.to(SEARCH)?.costs;
  if (!found?.count || !costs?.length) return placeholder(app, theme);
  const wave = Math.min(state.wave, costs.length - 1);
  const isDone = wave === costs.length - 1;
  const frontFrom = isDone ? Infinity : (costs[wave - 1] ?? -1);
  const heat = { ramp: theme.costs, low: 0, high: costs.at(-1), upTo: costs[wave], frontFrom };
  const route = isDone ? answers.to(routeOf(0)) : null;
  const panels = layerPanels(found, theme, heat, route, null);
  return {
    panels,
    legend: [
      !isDone && { swatch: theme.front, label: "settled in this step" },
      ...costKey(costs.at(-1), "not settled", theme),
      ...marksKey({ now: found.layers[0].marks }, theme),
      ...layeredRouteKey(route, theme),
      ...endsKey(state.map, theme, (name) => panels.some((panel) => showsEnd(panel, name))),
    ],
  };
}

const costKey = (highest, blank, theme) => [
  { ramp: theme.costs, low: "0", high: short(highest), label: "least cost from the start" },
  { swatch: theme.ground, label: blank },
];

/** A layer's title has its state's colour, unless there are too many for that. */
const layeredRouteKey = (route, theme) =>
  route?.found && !hasStateColors(route, theme) ? routeKey(route, theme).slice(0, 1) : [];

function layerPanels(found, theme, heat, route, step) {
  return found.layers.map(({ title, costs, index, routeState, marks }) => ({
    title: title || "the only state",
    dot: route?.found && routeState !== null && hasStateColors(route, theme) && stateColor(theme, routeState),
    heat: { ...heat, values: costs, wallShare: WALL_SHARE, standsAlone: true },
    numbers: "on route",
    layer: index,
    marks: { now: marks },
    route,
    routeState,
    step,
  }));
}

/** While the layers are on their way, their places are kept, so that the map does not jump about. */
function placeholder(app, theme) {
  const wasLayers = app.stage.panels.some((panel) => "layer" in panel);
  if (!wasLayers || app.answers.has(layersOf(app.state))) return routePicture(app, theme);
  return { panels: app.stage.panels.map(() => ({ title: "…", layer: null })), legend: [] };
}

function savingsPicture({ state, answers }, theme) {
  const route = answers.to(routeOf(0));
  const found = answers.to(SAVINGS);
  if (!found) return { panels: [{ title: summary(route), route, plain: true }], legend: [] };
  const { values, lowest, highest, useful, best } = found;
  // Without a route the values are costs, of which the lowest is best.
  const ramp = route.found ? theme.savings : theme.savings.toReversed();
  const gain = route.found ? `saves ${short(highest)}` : `opens a route of cost ${short(lowest)}`;
  const ties =
    best.length > 1 ? `, as ${best.length > 2 ? "do" : "does"} ${plural(best.length - 1, "other")}` : "";
  const title = useful
    ? `Taking away the wall at ${nameOf(state.map, best[0])} ${gain}${ties}`
    : "No one wall would help";
  const label = route.found ? "cost saved without that wall" : "cost of the route without that wall";
  const heat = { values, ramp, low: lowest, high: highest };
  return {
    panels: [{ title, route, plain: true, numbers: "on walls", heat, rings: best }],
    legend: [
      useful > 0 && { ring: theme.states[0], label: "best wall" },
      useful > 0 && { ramp, low: short(lowest), high: short(highest), label },
      route.found && { line: theme.states[0], label: "the route now" },
      ...mapKey(state, theme),
    ],
  };
}

function savingsCaption({ answers }) {
  const { useful, priced, walls } = answers.to(SAVINGS) ?? {};
  if (walls === undefined) return "Each wall is taken away in turn, with the rule as it is.";
  if (walls === 0) return "The map has no walls. Paint some, to see which matters most.";
  const tried =
    priced < walls ? `There was time for only the ${plural(priced, "wall")} nearest the route. ` : "";
  if (!useful) return `${tried}None of ${plural(priced, "wall")} would help if taken away alone.`;
  return `${tried}${useful.toLocaleString("en")} of ${plural(priced, "wall")} would help if taken away alone. Click one to try it.`;
}

function comparePicture({ state, answers, menu }, theme) {
  const sizes = SIDES.map((side) => answers.to(sizeOf(side)));
  const routes = SIDES.map((side) => answers.to(routeOf(side)));
  const most = Math.max(1, ...sizes.map((size) => size?.mostOnCell ?? 1));
  const work = { ramp: theme.work, low: 1, high: most, wallShare: 0.8, standsAlone: true };
  const panels = SIDES.map((side) => ({
    title: `${"AB"[side]}. ${menu[state.choices[side].name].label}: ${summary(routes[side], true)}`,
    route: routes[side],
    plain: true,
    heat: sizes[side] && { values: sizes[side].work, ...work },
    side,
  }));
  const settled = { ramp: theme.work, low: "1", high: String(most), label: "nodes settled on the cell" };
  const unsettled = { swatch: theme.ground, label: "never settled" };
  return { panels, legend: [settled, unsettled, ...plainKey(routes, theme), ...endsKey(state.map, theme)] };
}

const plainKey = (routes, theme) => [
  routes.some((route) => route?.found) && { line: theme.states[0], label: "route" },
  routes.some((route) => route?.broken?.length) && { swatch: theme.broken, label: "broken wall" },
];

function summary(route, isBrief = false) {
  if (!route) return "…";
  if (!route.found) return isBrief ? "no route" : "No route";
  return isBrief ? `cost ${route.cost}` : `Cost ${route.cost}: ${route.counts.join(", ")}`;
}
