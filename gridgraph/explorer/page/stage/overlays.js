// What a panel draws over its route: the traveller, the state's marks, rings on cells, and refused moves.

import { symbolAt } from "../ends.js";
import { DARK_INK, markColor } from "./colors.js";
import { stateAt } from "./route.js";

const MOST_RINGS = 200;

export function drawOverlays(pen, frame, panel) {
  const visible = (cells) =>
    Array.from(cells, (cell) => frame.pointOf(cell)).filter((point) => frame.shows(point));
  const side = Math.max(0.62 * frame.scale, 9);
  const { now = {}, before = {} } = panel.marks ?? {};
  Object.keys(now).forEach((label, at) => {
    const color = markColor(pen.theme, at);
    for (const point of visible(before[label] ?? [])) drawPiece(pen, point, side, color, true);
    for (const point of visible(now[label])) {
      drawPiece(pen, point, side, color, false);
      const symbol = side > 2 * pen.em ? symbolAt(frame.map, frame.cellNear(point)) : "";
      pen.text(symbol, point, { size: 0.5 * side, color: DARK_INK, weight: 700, room: 0.7 * side });
    }
  });
  for (const point of visible(panel.rings?.slice(0, MOST_RINGS) ?? [])) {
    drawRing(pen, point, Math.max(0.42 * frame.scale, 13), pen.theme.states[0]);
  }
  if (panel.route?.found) drawFreeEnds(pen, frame, panel);
  if (panel.refused) drawRefused(pen, frame, panel.refused);
  const { route, step = null } = panel;
  if (step === null || !route?.found || !holds(panel, step)) return;
  for (const point of visible([route.cells[step]]))
    drawRing(pen, point, Math.max(0.5 * frame.scale, 7), pen.theme.ink);
}

/** Is that cell of the route in the state that the panel shows? */
const holds = ({ route, routeState }, index) =>
  routeState === undefined || routeState === stateAt(route, index);

/** A diamond, which leaves the corners of the cell and what is drawn there in sight. */
export function drawPiece(pen, { x, y }, side, color, isHollow) {
  const reach = 0.62 * side;
  const trace = (path) => {
    path.moveTo(x, y - reach);
    path.lineTo(x + reach, y);
    path.lineTo(x, y + reach);
    path.lineTo(x - reach, y);
    path.closePath();
  };
  pen.shape(
    trace,
    isHollow ? { stroke: color, width: Math.max(2, side / 10) } : { fill: color, stroke: pen.theme.ink },
  );
}

/** Whether the panel has the route's "start" or "goal". Neither is marked while the route is followed. */
export function showsEnd(panel, name) {
  if (!panel.route?.found || (panel.step ?? null) !== null) return false;
  return holds(panel, name === "start" ? 0 : panel.route.cells.length - 1);
}

/** An end that may be anywhere shows where this route has it. */
function drawFreeEnds(pen, frame, panel) {
  const { cells } = panel.route;
  for (const [name, index] of Object.entries({ start: 0, goal: cells.length - 1 })) {
    const point = frame.pointOf(cells[index]);
    if (frame.map[`${name}s`].region !== "ANYWHERE" || !frame.shows(point) || !showsEnd(panel, name))
      continue;
    pen.disc(point, Math.max(0.16 * frame.scale, 4), { fill: pen.theme[name], stroke: pen.theme.ink });
  }
}

function drawRing(pen, point, radius, color) {
  pen.disc(point, radius, { stroke: pen.theme.paper, width: 6 });
  pen.disc(point, radius, { stroke: color, width: 3 });
}

/** The first of these moves is the one that the rule refuses. */
function drawRefused(pen, frame, cells) {
  const points = cells.map((cell) => frame.pointOf(cell));
  const width = Math.max(2.5, 0.1 * frame.scale);
  const trace = (path) => {
    for (const { x, y } of points) path.lineTo(x, y);
  };
  pen.shape(trace, { stroke: pen.theme.refused, width: width / 2, dash: [width, 1.5 * width] });
  pen.line(points[0], points[1], { stroke: pen.theme.refused, width });
  drawRing(pen, points[1], Math.max(0.36 * frame.scale, 6), pen.theme.refused);
}
