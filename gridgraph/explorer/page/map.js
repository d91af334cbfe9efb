// The map, as board.py's `to_page` makes it, and the edits to it. An edit gives a new map.
//
// A cell is a flat index. `cells` holds the index of each one's kind, which is {symbol, wall, masks}, and
// `numbers` has an array for each name. ends.js is about `starts` and `goals`.

import { remembered } from "./dom.js";

export const MARKERS = { starts: "S", goals: "G" };

export const rowsOf = (map) => map.shape.at(-2);
export const colsOf = (map) => map.shape.at(-1);
export const levelsOf = (map) => (map.shape.length === 3 ? map.shape[0] : 1);
export const kindAt = (map, cell) => map.kinds[map.cells[cell]];
export const cellAt = (map, level, row, col) => (level * rowsOf(map) + row) * colsOf(map) + col;
export const eraserOf = (map) => ({ symbol: map.ground, wall: false });
export const isMarker = (map, symbol) => map.markers && Object.values(MARKERS).includes(symbol);

export function placeOf(map, cell) {
  const line = Math.floor(cell / colsOf(map));
  return { level: Math.floor(line / rowsOf(map)), row: line % rowsOf(map), col: cell % colsOf(map) };
}

export function nameOf(map, cell) {
  const { level, row, col } = placeOf(map, cell);
  return map.shape.length === 3 ? `(${level}, ${row}, ${col})` : `(${row}, ${col})`;
}

/** The cells of a straight stroke within a level. Each shares a side with the last, so a wall has no gaps. */
export function cellsBetween(map, first, last) {
  const from = placeOf(map, first);
  const to = placeOf(map, last);
  const [height, width] = [Math.abs(to.row - from.row), Math.abs(to.col - from.col)];
  const cells = [first];
  for (let down = 0, across = 0; down + across < height + width; ) {
    if ((down + 0.5) * width < (across + 0.5) * height) down++;
    else across++;
    const row = from.row + down * Math.sign(to.row - from.row);
    cells.push(cellAt(map, from.level, row, from.col + across * Math.sign(to.col - from.col)));
  }
  return cells;
}

/**
 * A brush is {symbol, wall}, {mask, isOn} or {numbers, value}. A stroke that begins on the symbol or the mask
 * that its brush paints takes that away, so this gives the brush to use for one that begins on `cell`.
 */
export function brushFrom(map, cell, brush) {
  const kind = kindAt(map, cell);
  if (brush.numbers) return brush;
  if (brush.mask) return { mask: brush.mask, isOn: !kind.masks.includes(brush.mask) };
  const isAlike = kind.symbol === brush.symbol || (brush.wall && brush.symbol === map.wallSymbol);
  return isAlike && kind.wall === brush.wall ? eraserOf(map) : brush;
}

/** A lone start or goal is left alone, so that a stroke cannot bury it. */
export function painted(map, cells, brush) {
  if (brush.mask) return repainted(map, cells, brush);
  if (brush.numbers) {
    const walls = cells.filter((cell) => kindAt(map, cell).wall);
    return repainted(renumbered(map, cells, brush), walls, eraserOf(map));
  }
  const lone = [map.starts.cells, map.goals.cells].flatMap((ends) => (ends?.length === 1 ? [...ends] : []));
  const free = cells.filter((cell) => !lone.includes(cell));
  const result = repainted(map, free, brush);
  if (result === map) return map;
  if (!brush.wall) return withCosts(result, free);
  const starts = result.starts.cells?.filter((cell) => !kindAt(result, cell).wall);
  return starts ? { ...result, starts: { cells: starts } } : result;
}

/** A raster's wall may have no cost, and would still be impassable once erased. It gets the lowest. */
function withCosts(map, cells) {
  const { cost } = map.numbers;
  const missing = cells.filter((cell) => cost && !Number.isFinite(Number(cost[cell])));
  return missing.length ? renumbered(map, missing, { numbers: "cost", value: rangeOf(cost).low }) : map;
}

/** The array widens if it cannot hold the value. */
function renumbered(map, cells, { numbers, value }) {
  const old = map.numbers[numbers];
  if (cells.every((cell) => Number(old[cell]) === value)) return map;
  const isLong = old instanceof BigInt64Array;
  const fits = isLong ? Number.isSafeInteger(value) : old.constructor.of(value)[0] === value;
  const values = fits ? old.slice() : Float64Array.from(old, Number);
  for (const cell of cells) values[cell] = fits && isLong ? BigInt(value) : value;
  return { ...map, numbers: { ...map.numbers, [numbers]: values } };
}

/** The lowest and the highest of those that are finite. */
export const rangeOf = remembered((values) => {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    const value = Number(values[at]);
    if (value < low && value > -Infinity) low = value;
    if (value > high && value < Infinity) high = value;
  }
  return low <= high ? { low, high } : { low: 1, high: 1 };
});

export function repainted(map, targets, brush) {
  const kinds = [...map.kinds];
  const cells = map.cells.slice();
  let hasChanged = false;
  for (const cell of targets) {
    const old = kinds[cells[cell]];
    const isOn = (name) => (name === brush.mask ? brush.isOn : old.masks.includes(name));
    const { symbol, wall } = brush.mask ? old : brush;
    cells[cell] = indexOfKind(kinds, { symbol, wall, masks: map.masks.filter(isOn) });
    hasChanged ||= cells[cell] !== map.cells[cell];
  }
  return hasChanged ? { ...map, cells, kinds: kinds.length > map.kinds.length ? kinds : map.kinds } : map;
}

/** A new kind is added to the list. */
function indexOfKind(kinds, { symbol, wall, masks }) {
  const index = kinds.findIndex(
    (kind) => kind.symbol === symbol && kind.wall === wall && String(kind.masks) === String(masks),
  );
  return index >= 0 ? index : kinds.push({ symbol, wall, masks }) - 1;
}
