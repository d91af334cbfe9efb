// A route: a line in the colour of its state, with arrows, its broken walls and its jumps.

import { remembered } from "../dom.js";
import { routeColor } from "./colors.js";
import { angleOf, between, distanceOf } from "./pen.js";

export const MOST_LINKS = 12;
const MOST_POINTS = 20_000;
const MOST_MARKS = 2000;
const LANES = [0, 0.24, -0.24, 0.4, -0.4]; // In cells, to one side of the centre.
const AHEAD = 0.22; // The opacity of the part that a follower has yet to come to.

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

/** The number of the state in which the route is at one of its cells. */
export function stateAt(route, index) {
  let end = 0;
  for (const [leg, length] of route.legLengths.entries()) {
    end += length;
    if (end > index) return route.legStates[leg];
  }
}

const stays = (route, move) => route.cells[move] === route.cells[move + 1] && !route.wraps[move];

export const staysSomewhere = (route) => staysOf(route).length > 0;
const staysOf = remembered((route) => route.cells.filter((_, move) => stays(route, move)));

/** The route's visible cells that a panel draws, each with its colour. */
export function routeColors(theme, frame, panel) {
  const { route, routeState, step } = panel;
  const colors = new Map();
  if (!route?.found) return colors;
  eachLeg(route, routeState, (first, end, state) => {
    for (let index = first; index < Math.min(end, (step ?? end) + 1); index++) {
      const cell = route.cells[index];
      if (frame.shows(frame.pointOf(cell))) colors.set(cell, routeColor(theme, panel, index, state));
    }
  });
  return colors;
}

export function drawRoute(pen, frame, panel, { hasArrows }) {
  const { route, routeState, numbers, step = null } = panel;
  if (!route?.found) return;
  const isFaint = numbers === "on walls";
  if (routeState === undefined && !isFaint) drawBroken(pen, frame, route);
  if (isDotted(route, frame)) return;
  const width = Math.max(2.5, frame.scale * (isFaint ? 0.09 : 0.15));
  const strokes = strokesOf(pen.theme, frame, panel);
  for (const isAhead of step === null ? [false] : [true, false]) {
    const part = strokes.filter((stroke) => stroke.isAhead === isAhead);
    pen.context.globalAlpha = isAhead ? AHEAD : 1;
    for (const { moves } of part)
      drawMoves(pen, moves, width, { stroke: `${pen.theme.paper}b0`, width: width + 2.5 });
    for (const { color, moves } of part) drawMoves(pen, moves, width, { stroke: color, width });
    if (hasArrows && !isAhead) drawArrows(pen, frame, part, Math.max(6, 1.55 * width));
    for (const { color, pauses } of part) {
      for (const point of pauses)
        pen.disc(point, 1.15 * width, { fill: color, stroke: pen.theme.paper, width: 1.5 });
    }
  }
}

/** Runs of visible moves of one colour. A layer has only the moves that stay within its state. */
function strokesOf(theme, frame, panel) {
  const { route, routeState, step = null } = panel;
  const isWhole = routeState === undefined;
  const shifts = isWhole && route.lanes ? laneShifts(frame, route) : null;
  const pointAt = (index, shift) => {
    const point = frame.pointOf(route.cells[index]);
    return shift ? { ...point, x: point.x + shift.x, y: point.y + shift.y } : point;
  };
  const strokes = [];
  let last = null; // Where the last move ended.
  eachLeg(route, routeState, (first, end, state) => {
    for (let move = isWhole ? Math.max(0, first - 1) : first; move < end - 1; move++) {
      const [from, to] = [pointAt(move, shifts?.[move]?.from), pointAt(move + 1, shifts?.[move]?.to)];
      const before = last;
      if (!stays(route, move)) last = to;
      if (!frame.shows(from) && !frame.shows(to)) continue;
      const color = routeColor(theme, panel, move + 1, state);
      const isAhead = step !== null && move >= step;
      if (strokes.at(-1)?.color !== color || strokes.at(-1).isAhead !== isAhead) {
        strokes.push({ color, isAhead, moves: [], pauses: [] });
      }
      const { moves, pauses } = strokes.at(-1);
      if (stays(route, move)) {
        pauses.push((shifts && before) || to);
        continue;
      }
      if (shifts && before && distanceOf(before, from) > 0.5)
        moves.push({ from: before, to: from, isJump: false });
      moves.push(...piecesOf(frame, route, move, from, to));
    }
  });
  return strokes;
}

/**
 * For each move that goes somewhere, how far its two ends are from the centres of their cells. It runs in its
 * lane, and where the route turns, it ends where the two lanes meet.
 */
function laneShifts(frame, route) {
  const shifts = [];
  let before = null;
  route.lanes.forEach((lane, move) => {
    if (stays(route, move)) return;
    // From the lower cell to the higher, so that a lane is on the same side whichever way it is travelled.
    const cells = [route.cells[move], route.cells[move + 1]].sort((a, b) => a - b);
    const angle = angleOf(...cells.map((cell) => frame.pointOf(cell)));
    const now = { x: -Math.sin(angle), y: Math.cos(angle), aside: LANES[lane % LANES.length] * frame.scale };
    const shift = { x: now.x * now.aside, y: now.y * now.aside };
    shifts[move] = { from: shift, to: shift };
    const sine = before ? before.x * now.y - before.y * now.x : 0;
    if (Math.abs(sine) > 0.5) {
      const x = (before.aside * now.y - now.aside * before.y) / sine;
      const y = (before.x * now.aside - now.x * before.aside) / sine;
      shifts[before.move].to = shifts[move].from = { x, y };
    }
    before = { ...now, move };
  });
  return shifts;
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

/** A move is one piece, or two if it goes off one edge and comes back at the other. */
function piecesOf(frame, route, move, from, to) {
  const isJump = route.jumps[move] === 1;
  const offset = route.wraps[move];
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
      if (from.x !== last?.x || from.y !== last.y) path.moveTo(from.x, from.y);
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

/** The moves by which the route passes from one layer on show to another. Of many, only the one just made. */
export function drawLinks(pen, frames, panels) {
  const { route, step = null } = panels[0];
  if (!route?.found) return;
  const isShown = (index) =>
    route.legLengths.length - 1 > MOST_LINKS ? index === step : index <= (step ?? index);
  const frameOf = (state) => frames[panels.findIndex((panel) => panel.routeState === state)];
  let before = null;
  eachLeg(route, undefined, (first, _, state) => {
    const [tail, head] = before !== null && isShown(first) ? [frameOf(before), frameOf(state)] : [];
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
