// The cell under the cursor, and the edges that leave it, each with its weight.

import { angleOf, between, distanceOf } from "./pen.js";
import { drawArc } from "./route.js";

const LEAST_FOR_EDGES = 15; // Pixels on the side of a cell.

/** The node whose edges are drawn: that of the layer under the cursor, or else the cheapest. */
export function nodeAt(layer, inspection) {
  return layer === undefined ? inspection.nodes[0] : inspection.nodes.find((node) => node.layer === layer);
}

/** Edges are drawn while the cursor is on a panel. They are those of the pinned cell, if there is one. */
export function drawCursor(pen, frames, panels, { cursor, pinned }, inspection) {
  for (const frame of frames) {
    const side = Math.max(frame.scale, 6);
    for (const [cell, width] of [
      [cursor?.cell ?? null, 2],
      [pinned, 3.5],
    ]) {
      if (cell === null || !frame.shows(frame.pointOf(cell))) continue;
      pen.within(frame, () => pen.box(frame.pointOf(cell), side, side, 2, { stroke: pen.theme.ink, width }));
    }
  }
  const home = frames[cursor?.panel];
  const node = cursor && inspection && nodeAt(cursor.layer, inspection);
  if (!home || !node || home.scale < LEAST_FOR_EDGES) return;
  const from = home.pointOf(inspection.cell);
  for (const edge of node.edges) {
    const frame =
      cursor.layer === undefined ? home : frames[panels.findIndex(({ layer }) => layer === edge.layer)];
    const to = frame?.pointOf(edge.cell);
    if (to?.isOnLevel && frame.contains(to) && distanceOf(from, to) > 0) {
      const color = edge.layer === node.layer ? pen.theme.ink : pen.theme.broken;
      drawEdge(pen, from, to, home.scale, edge.weight, color);
    }
  }
}

function drawEdge(pen, from, to, scale, weight, color) {
  const length = distanceOf(from, to);
  const size = Math.min(pen.em, Math.max(10, 0.36 * scale));
  if (length > 2.5 * scale) {
    drawArc(pen, from, to, 0.45 * scale, { stroke: color, width: 2 });
  } else {
    const tip = between(to, from, (0.42 * scale) / length);
    pen.line(between(from, to, (0.3 * scale) / length), tip, { stroke: color, width: 2 });
    pen.arrowhead(tip, angleOf(from, to), Math.max(4, 0.13 * scale), { fill: color });
  }
  const label = `+${weight}`;
  pen.box(to, pen.widthOf(label, size, 700) + 0.5 * size, 1.35 * size, 0.4 * size, { fill: color });
  pen.text(label, to, { size, weight: 700, color: color === pen.theme.ink ? pen.theme.paper : "#ffffff" });
}
