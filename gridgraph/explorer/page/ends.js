// A map's "starts" and "goals". Each is {cells}, or {symbols} for wherever those are, or a {region}.

import { remembered } from "./dom.js";
import { eraserOf, isMarker, kindAt, MARKERS, repainted } from "./map.js";

/** More starts or goals than this are drawn as dots, and are not dragged. */
export const MOST_LONE_ENDS = 12;

/** The cells on which to draw an end. One that is anywhere is drawn nowhere. */
export const endCells = (map, role) => map[role].cells ?? cellsOfEnds(map)[role];

const cellsOfEnds = remembered((map) => ({ starts: cellsOf(map, "starts"), goals: cellsOf(map, "goals") }));

function cellsOf(map, role) {
  const { symbols, region } = map[role];
  if (!symbols && region !== "BORDER") return [];
  const suits = map.kinds.map((kind) =>
    symbols ? symbols.includes(kind.symbol) : role === "goals" || !kind.wall,
  );
  const cells = [];
  for (let cell = 0; cell < map.cells.length; cell++) {
    if (suits[map.cells[cell]] && (symbols || isOnBorder(map, cell))) cells.push(cell);
  }
  return cells;
}

function isOnBorder({ shape, wrap }, cell) {
  for (let axis = shape.length - 1, rest = cell; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
    const at = rest % shape[axis];
    if (!wrap[axis] && (at === 0 || at === shape[axis] - 1)) return true;
  }
  return false;
}

/**
 * Move some of the ends to one cell, or all of them if `from` is null. The result is null if they cannot go
 * there. An S or a G that marks them goes too, unless it would erase another symbol.
 */
export function withEndsMoved(map, role, from, to) {
  const target = kindAt(map, to);
  const usesMarker = map.markers && map.kinds.some((kind) => kind.symbol === MARKERS[role]);
  if (target.wall && (usesMarker || role === "starts")) return null;
  const leaving = from ?? map[role].cells ?? [];
  const lifted = withMarkersLifted(map, role, leaving);
  const isFree = kindAt(lifted, to).symbol === map.ground && !target.wall;
  const moved =
    usesMarker && isFree ? repainted(lifted, [to], { symbol: MARKERS[role], wall: false }) : lifted;
  const others = from ? map[role].cells.filter((cell) => cell !== to && !from.includes(cell)) : [];
  return { ...moved, [role]: { cells: Int32Array.from([...others, to]) } };
}

function withMarkersLifted(map, role, cells) {
  const marked = [...cells].filter((cell) => map.markers && kindAt(map, cell).symbol === MARKERS[role]);
  return repainted(map, marked, eraserOf(map));
}

/** The symbol to write on a cell. Plain ground and walls have none, and an end is drawn in place of its marker. */
export function symbolAt(map, cell) {
  const { symbol, wall } = kindAt(map, cell);
  const isMarkedEnd =
    isMarker(map, symbol) && ["starts", "goals"].some((role) => endCells(map, role).includes(cell));
  const isPlain = wall ? symbol === map.wallSymbol : symbol === map.ground && !/^[1-9]/.test(symbol);
  return isPlain || isMarkedEnd ? "" : symbol;
}
