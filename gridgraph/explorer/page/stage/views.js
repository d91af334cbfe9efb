// The views. Each names its questions, and turns their answers into a picture, {panels, legend}, and a caption.
//
// A panel has a `title`, and may have `heat` (see bitmap.js), a `route`, and the `side` or `layer` that it
// shows. A layer draws only the legs in its `routeState`, and a `plain` route has one colour. With `numbers`,
// the heat's values are written in the cells, and stand out "on route" or "on walls". overlays.js draws
// `step`, `marks`, `rings` and `refused`. The stage adds the ends to every legend.

import { plural, short } from "../dom.js";
import { nameOf } from "../map.js";
import {
  approachesOf,
  EXAMINATION,
  layersOf,
  MACHINE,
  ROUTE,
  routeOf,
  SAVINGS,
  SEARCH,
  SIDES,
  sizeOf,
  sketchOf,
  stepOnShow,
  stepsOf,
  TIES,
} from "../questions.js";
import { hasStateColors, stateColor } from "./colors.js";
import { costKey, mapKey, marksKey, plainKey, routeKey } from "./meanings.js";
import { MOST_LINKS } from "./route.js";

const WALL_SHARE = 0.6;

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
  const route = answers.to(ROUTE);
  const ties = state.showsTies && answers.to(TIES)?.cells;
  const heat = ties && {
    values: ties,
    ramp: [theme.ties, theme.ties],
    low: 1,
    high: 1,
    wallShare: WALL_SHARE,
  };
  const [before, now] = withSameLabels([route?.firstMarks, route?.lastMarks]);
  const marks = state.step === null ? { now, before } : { now: stepOnShow(app)?.marks };
  const title = routeTitle(answers);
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
  const cost = briefly(route, answers.errorOf(sketchOf(state)));
  const rest = refused === null ? null : state.sketch.slice(refused - 1);
  return {
    panels: [
      {
        title: `Your route: ${cost}${rest ? ", until it is refused" : ""}`,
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
  const heat = { ramp: theme.costs, low: 0, high: found.highest };
  const key = costKey(
    found.highest,
    found.isCut ? "not reached within the route's cost" : "not reached",
    theme,
  );
  return layeredPicture(found.layers, theme, { heat, key, route: answers.to(ROUTE), step: state.step });
}

function layersCaption({ state, answers }) {
  const { count, pages } = answers.to(layersOf(state)) ?? {};
  const changes = (answers.to(ROUTE)?.legLengths?.length ?? 1) - 1;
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
  const key = [
    !isDone && { swatch: theme.front, label: "settled in this step" },
    ...costKey(costs.at(-1), "not settled", theme),
  ];
  return layeredPicture(found.layers, theme, { heat, key, route: isDone ? answers.to(ROUTE) : null });
}

/** A panel for each layer. `key` is the part of the legend that explains the `heat`. */
function layeredPicture(layers, theme, { heat, key, route, step = null }) {
  // A layer's title has its state's colour. With too many states for that, the legend has the route's ramp.
  const hasDots = route?.found && hasStateColors(route, theme);
  const routeRamp = hasDots ? null : routeKey(route, theme)[0];
  const marks = withSameLabels(layers.map((layer) => layer.marks));
  const panels = layers.map(({ title, costs, index, routeState }, at) => ({
    title: title || "the only state",
    dot: hasDots && routeState !== null && stateColor(theme, routeState),
    heat: { ...heat, values: costs, wallShare: WALL_SHARE, standsAlone: true },
    numbers: "on route",
    layer: index,
    marks: { now: marks[at] },
    route,
    routeState,
    step,
  }));
  return { panels, legend: [...key, ...marksKey({ now: marks[0] }, theme), routeRamp] };
}

/** A mark's colour goes by its place among the labels, so states that share a legend need the same ones. */
function withSameLabels(marksOfStates) {
  const labels = marksOfStates.flatMap((marks) => Object.keys(marks ?? {}));
  const none = Object.fromEntries(labels.map((label) => [label, []]));
  return marksOfStates.map((marks) => ({ ...none, ...marks }));
}

/** While the layers are on their way, their places are kept, so that the map does not jump about. */
function placeholder(app, theme) {
  const wasLayers = app.stage.panels.some((panel) => "layer" in panel);
  if (!wasLayers || app.answers.has(layersOf(app.state))) return routePicture(app, theme);
  return { panels: app.stage.panels.map(() => ({ title: "…", layer: null })), legend: [] };
}

function savingsPicture({ state, answers }, theme) {
  const route = answers.to(ROUTE);
  const found = answers.to(SAVINGS);
  if (!found || !route) return { panels: [{ title: routeTitle(answers), route, plain: true }], legend: [] };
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
  const costOf = (side) => briefly(routes[side], answers.errorOf(routeOf(side)));
  const panels = SIDES.map((side) => ({
    title: `${"AB"[side]}. ${menu[state.choices[side].name].label}: ${costOf(side)}`,
    route: routes[side],
    plain: true,
    heat: sizes[side] && { values: sizes[side].work, ...work },
    side,
  }));
  const settled = { ramp: theme.work, low: "1", high: String(most), label: "nodes settled on the cell" };
  const unsettled = { swatch: theme.ground, label: "never settled" };
  return { panels, legend: [settled, unsettled, ...plainKey(routes, theme)] };
}

function routeTitle(answers) {
  const route = answers.to(ROUTE);
  if (!route) return answers.errorOf(ROUTE) ? "No answer" : "…";
  return route.found ? `Cost ${route.cost}: ${route.counts.join(", ")}` : "No route";
}

function briefly(route, error) {
  if (!route) return error ? "no answer" : "…";
  return route.found ? `cost ${route.cost}` : "no route";
}
