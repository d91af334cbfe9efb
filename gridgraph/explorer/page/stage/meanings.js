// The items of a legend that several views share. legend.js draws them.

import { short } from "../dom.js";
import { endCells, MOST_LONE_ENDS } from "../ends.js";
import { hasStateColors, markColor, stateColor } from "./colors.js";
import { showsEnd } from "./overlays.js";
import { staysSomewhere } from "./route.js";
import { shadeOf } from "./shade.js";

/** A move has the colour of the state that it leads to, so a state that none leads to is left out. */
export function routeKey(route, theme) {
  if (!route?.found) return [];
  const isLedTo = (state) => state > 0 || route.legLengths[0] > 1 || route.legStates.indexOf(0, 1) > 0;
  const colors = hasStateColors(route, theme)
    ? route.states.map(
        (label, state) => isLedTo(state) && { line: stateColor(theme, state), label: label || "route" },
      )
    : [
        {
          ramp: theme.progress,
          low: "start",
          high: "goal",
          label: `the route, in ${route.stateCount} states`,
        },
      ];
  return [
    ...colors,
    route.jumps.includes(1) && { label: "dotted: a move to a cell that is not next door" },
    route.changesLevel && { ring: theme.faint, label: "a change of level" },
    staysSomewhere(route) && { dot: theme.faint, label: "a move that stays in place" },
    route.broken.length > 0 && { swatch: theme.broken, label: "broken wall" },
  ];
}

/** For routes that are drawn in one colour. */
export const plainKey = (routes, theme) => [
  routes.some((route) => route?.found) && { line: theme.states[0], label: "route" },
  routes.some((route) => route?.broken?.length) && { swatch: theme.broken, label: "broken wall" },
];

/** `blank` is what a cell without a cost means. */
export const costKey = (highest, blank, theme) => [
  { ramp: theme.costs, low: "0", high: short(highest), label: "least cost from the start" },
  { swatch: theme.ground, label: blank },
];

export function marksKey({ now = {}, before }, theme) {
  return Object.keys(now).flatMap((label, at) => {
    const piece = markColor(theme, at);
    if (!before) return [{ piece, label }];
    return [
      before[label]?.length > 0 && { piece, isHollow: true, label: `${label}, at the start` },
      now[label].length > 0 && { piece, label: `${label}, at the end` },
    ];
  });
}

export function mapKey({ map, shaded }, theme) {
  const masks = map.masks
    .slice(0, theme.masks.length)
    .map((label, at) => ({ swatch: theme.masks[at], label }));
  const shade = shaded && shadeOf(map.numbers[shaded]);
  const label = shade?.isLogarithmic ? `${shaded}, on a log scale` : shaded;
  return [
    ...masks,
    shade && {
      ramp: theme.numbers,
      low: short(shade.low),
      high: short(shade.high),
      label,
      only: theme.numbers[0],
    },
  ];
}

/** A few ends carry their own letters. One that may be anywhere is listed only if a panel marks it. */
export function endsKey(map, panels, theme) {
  const isDrawn = (name) => panels.some((panel) => showsEnd(panel, name));
  return Object.entries({ starts: "start", goals: "goal" }).map(([role, name]) => {
    const count = endCells(map, role).length;
    if (map[role].region === "ANYWHERE")
      return isDrawn(name) && { dot: theme[name], label: `the route's ${name}, which may be anywhere` };
    if (count > MOST_LONE_ENDS) return { dot: theme[name], label: `a ${name}` };
    return count === 0 && { label: `there is no ${name}` };
  });
}
