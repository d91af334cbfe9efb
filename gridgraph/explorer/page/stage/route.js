// A route: a line in the colour of its state, with arrows, its broken walls and its jumps.

import { stateColor } from "./colors.js";
import { angleOf, between, distanceOf } from "./pen.js";

const MOST_POINTS = 20_000;
const MOST_MARKS = 2000;
const MOST_LINKS = 12;
const LANES = [-0.2, 0, 0.2]; // In cells, down and across from the centre.

/** Is it so long, and so small on the screen, that it had better be pixels of the bitmap? */
export const isDotted = (route, frame) => route?.found && route.cells.length > MOST_POINTS && frame.scale < 4;

/**
 * Call `visit` with each run of the route's cells in one state, as (first index, end index, state). Unless
 * `only` is undefined, that is just for the runs in that state.
 */
export function eachLeg(route, only, visit) {
  let first = 0;
  route.legLengths.forEach((length, leg) => {
    const state = route.legStates[leg];
    if (only === undefined || state === only) visit(first, first + length, state);
    first += length;
  });
}

/** The route's visible cells that a panel draws, each with its colour. */
export function routeColors(theme, frame, { route, routeState }) {
  const colors = new Map();
  if (!route?.found) return colors;
  eachLeg(route, routeState, (first, end, state) => {
    for (const cell of route.cells.subarray(first, end)) {
      if (frame.shows(frame.pointOf(cell))) colors.set(cell, stateColor(theme, state));
    }
  });
  return colors;
}

export function drawRoute(pen, frame, { route, routeState, numbers }, { hasArrows }) {
  if (!route?.found) return;
  const isFaint = numbers === "on walls";
  if (routeState === undefined && !isFaint) drawBroken(pen, frame, route);
  if (isDotted(route, frame)) return;
  const width = Math.max(2.5, frame.scale * (isFaint ? 0.09 : 0.15));
  const strokes = strokesOf(pen.theme, frame, route, routeState);
  for (const { moves } of strokes) {
    drawMoves(pen, moves, width, { stroke: `${pen.theme.paper}b0`, width: width + 2.5 });
  }
  for (const { color, moves } of strokes) drawMoves(pen, moves, width, { stroke: color, width });
  if (hasArrows) drawArrows(pen, frame, strokes, Math.max(6, 1.55 * width));
}

/** The visible moves of each leg, with its colour. On a whole map, each leg begins where the last ended. */
function strokesOf(theme, frame, route, routeState) {
  const isWhole = routeState === undefined;
  // A route that comes back over its own cells has a lane for each state, so that neither pass is hidden.
  // It changes lane on the cell where its state changes.
  const hasLanes = isWhole && route.revisits;
  const strokes = [];
  let lastPoint = null;
  eachLeg(route, routeState, (first, end, state) => {
    const lane = hasLanes ? LANES[state % LANES.length] * frame.scale : 0;
    const cells = route.cells.subarray(first, hasLanes ? end + 1 : end);
    const points = Array.from(cells, (cell, at) => ({ ...frame.pointOf(cell, lane), index: first + at }));
    if (lastPoint && isWhole) points.unshift(lastPoint);
    lastPoint = points.at(-1);
    const moves = visibleMoves(frame, route, points);
    if (moves.length > 0) strokes.push({ color: stateColor(theme, state), moves });
  });
  return strokes;
}

function drawArrows(pen, frame, strokes, size) {
  const spacing = Math.max(2.9 * frame.scale, 3.5 * pen.em);
  let sinceArrow = frame.scale;
  for (const { color, moves } of strokes) {
    for (const { from, to } of moves) {
      const length = distanceOf(from, to);
      sinceArrow += length;
      if (sinceArrow < spacing || length < frame.scale / 2) continue;
      sinceArrow = 0;
      pen.arrowhead(between(from, to), angleOf(from, to), size, { fill: color });
    }
  }
}

function visibleMoves(frame, route, points) {
  return points.slice(1).flatMap((to, index) => {
    const from = points[index];
    return frame.shows(from) || frame.shows(to) ? piecesOf(frame, route, from, to) : [];
  });
}

/** A move is one piece, or two if it goes off one edge and comes back at the other. */
function piecesOf(frame, route, from, to) {
  if (from.index === to.index) return [{ from, to, isJump: false }]; // It only changes lane.
  const isJump = route.jumps[from.index] === 1;
  const offset = route.wraps[from.index];
  if (!offset) return [{ from, to, isJump, changesLevel: from.isOnLevel !== to.isOnLevel }];
  const [down, across] = offset.map((cells) => cells * frame.scale);
  return [
    { from, to: { x: from.x + across, y: from.y + down }, isJump },
    { from: { x: to.x - across, y: to.y - down }, to, isJump },
  ];
}

/** Jumps are dotted. The dots and rings are sized by `width`, so that the casing under a line matches it. */
function drawMoves(pen, moves, width, style) {
  const trace = (areJumps) => (path) => {
    let last = null;
    for (const { from, to, isJump, changesLevel } of moves) {
      if (changesLevel && !areJumps) {
        const { x, y } = from.isOnLevel ? from : to; // A ring marks the stairs.
        path.moveTo(x + 2 * width, y);
        path.arc(x, y, 2 * width, 0, 2 * Math.PI);
        last = null;
      }
      if (isJump !== areJumps) continue;
      if (from !== last) path.moveTo(from.x, from.y);
      path.lineTo(to.x, to.y);
      last = to;
    }
  };
  pen.shape(trace(false), style);
  pen.shape(trace(true), { ...style, dash: [0.01, 3 + 1.5 * width] });
}

function drawBroken(pen, frame, route) {
  const points = Array.from(route.broken, (cell) => frame.pointOf(cell)).filter((point) =>
    frame.shows(point),
  );
  const side = Math.max(frame.scale, points.length > MOST_MARKS ? 2 : 9);
  for (const point of points) {
    pen.box(point, side, side, 0, { fill: pen.theme.broken });
    if (side < 14) continue;
    for (const lean of [-1, 1]) {
      const corner = (sign) => ({ x: point.x + sign * 0.33 * side, y: point.y + sign * lean * 0.33 * side });
      pen.line(corner(-1), corner(1), { stroke: "#ffffff", width: Math.max(1.5, side / 16) });
    }
  }
}

/** The moves by which the route passes from one layer on show to another. */
export function drawLinks(pen, frames, panels) {
  const { route } = panels[0];
  if (!route?.found || route.legLengths.length > MOST_LINKS) return;
  const frameOf = (state) => frames[panels.findIndex((panel) => panel.routeState === state)];
  let before = null;
  eachLeg(route, undefined, (first, _, state) => {
    const [tail, head] = [before === null ? null : frameOf(before), frameOf(state)];
    before = state;
    if (!tail || !head) return;
    const [from, to] = [tail.pointOf(route.cells[first - 1]), head.pointOf(route.cells[first])];
    if (tail.shows(from) && head.shows(to)) {
      drawArc(pen, from, to, Math.max(5, 0.45 * tail.scale), {
        stroke: pen.theme.broken,
        width: 2,
        dash: [6, 5],
      });
    }
  });
}

/** A bowed arrow, which keeps `clear` of both its ends. */
export function drawArc(pen, from, to, clear, style) {
  const middle = between(from, to);
  const bend = { x: middle.x + 0.16 * (to.y - from.y), y: middle.y - 0.16 * (to.x - from.x) };
  const size = 0.45 * pen.em;
  const start = between(from, bend, clear / distanceOf(from, bend));
  const end = between(to, bend, (clear + size) / distanceOf(to, bend));
  const trace = (path) => {
    path.moveTo(start.x, start.y);
    path.quadraticCurveTo(bend.x, bend.y, end.x, end.y);
  };
  pen.shape(trace, { stroke: `${pen.theme.paper}b0`, width: style.width + 2 });
  pen.shape(trace, style);
  pen.arrowhead(end, angleOf(bend, to), size, { fill: style.stroke });
}
