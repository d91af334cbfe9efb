// One panel of the picture: its title, the map, the text in the cells, the route and the ends.

import { short } from "../dom.js";
import { endCells, MOST_LONE_ENDS, symbolAt } from "../ends.js";
import { colsOf, levelsOf, rowsOf } from "../map.js";
import { css, DARK_INK, inkOn } from "./colors.js";
import { drawOverlays } from "./overlays.js";
import { drawRoute, isDotted, routeColors } from "./route.js";

const LEAST_FOR_LINES = 9; // Pixels on the side of a cell.
const LEAST_FOR_TEXT = 15;
const LEAST_FOR_NUMBERS = 24;

/** `shaded` is the map's array of numbers that is on show, if any. */
export function drawPanel(pen, frame, panel, bitmap, shaded) {
  const { map, level, scale } = frame;
  bitmap.update(map, level, pen.theme, panel, shaded, isDotted(panel.route, frame));
  const hasDiscs = panel.numbers === "on route" && scale >= LEAST_FOR_TEXT;
  drawTitle(pen, frame, panel);
  pen.within(frame, () => {
    Object.assign(pen.context, {
      imageSmoothingEnabled: scale < 2,
      imageSmoothingQuality: scale < 0.4 ? "medium" : "low",
    });
    pen.context.drawImage(
      bitmap.canvas,
      frame.originX,
      frame.originY,
      colsOf(map) * scale,
      rowsOf(map) * scale,
    );
    if (scale >= LEAST_FOR_LINES) drawLines(pen, frame);
    if (shaded && !panel.numbers && scale >= LEAST_FOR_NUMBERS) drawNumbers(pen, frame, shaded, bitmap);
    drawRoute(pen, frame, panel, { hasArrows: !hasDiscs });
    if (scale >= LEAST_FOR_TEXT) drawTexts(pen, frame, panel, bitmap, hasDiscs);
  });
  pen.shape((path) => path.rect(frame.left - 0.5, frame.top - 0.5, frame.width + 1, frame.height + 1), {
    stroke: pen.theme.frame,
  });
  drawEnds(pen, frame, hasDiscs);
  pen.within(frame, () => drawOverlays(pen, frame, panel), 0.3 * scale + 6);
}

function drawTitle(pen, frame, { title, dot }) {
  const y = frame.top - 0.9 * pen.em;
  const indent = dot ? 1.1 * pen.em : 0;
  if (dot) pen.disc({ x: frame.left + 0.4 * pen.em, y }, 0.36 * pen.em, { fill: dot });
  const room = frame.titleRoom - indent;
  const words = levelsOf(frame.map) > 1 ? `${title} (level ${frame.level})` : title;
  pen.text(words, { x: frame.left + indent, y }, { weight: 600, align: "left", room });
}

function drawLines(pen, { left, top, width, height, originX, originY, scale }) {
  const first = (origin, edge) => origin + Math.ceil((edge - origin) / scale) * scale;
  const trace = (path) => {
    for (let x = first(originX, left); x < left + width; x += scale) path.rect(Math.round(x), top, 1, height);
    for (let y = first(originY, top); y < top + height; y += scale) path.rect(left, Math.round(y), width, 1);
  };
  pen.shape(trace, { fill: pen.theme.line });
}

/** The map's own numbers go in a corner, clear of the route. */
function drawNumbers(pen, frame, numbers, bitmap) {
  const { scale } = frame;
  const size = Math.min(Math.max(9.5, 0.28 * scale), pen.em);
  for (const cell of frame.visibleCells()) {
    const { x, y } = frame.pointOf(cell);
    const style = { size, color: inkOn(bitmap.colorAt(cell)), align: "right", room: 0.85 * scale };
    pen.text(short(Number(numbers[cell])), { x: x + 0.44 * scale, y: y + 0.5 * scale - 0.65 * size }, style);
  }
}

/** A cell shows its number, its symbol, or both with the symbol in the corner. */
function drawTexts(pen, frame, panel, bitmap, hasDiscs) {
  const { map, scale } = frame;
  const discs = hasDiscs ? routeColors(pen.theme, frame, panel) : new Map();
  const size = Math.min(Math.max(9.5, 0.42 * scale), 1.5 * pen.em);
  for (const cell of frame.visibleCells()) {
    const number = panel.numbers ? numberAt(panel.heat, cell) : "";
    const symbol = symbolAt(map, cell);
    if (!number && !symbol) continue;
    const point = frame.pointOf(cell);
    const color = inkOn(bitmap.colorAt(cell));
    const disc = discs.get(cell);
    // A letter, such as a key's, matters more than the route under it.
    if (!number && /\p{L}/u.test(symbol)) pen.disc(point, 0.8 * size, { fill: css(bitmap.colorAt(cell)) });
    if (disc) pen.disc(point, 0.43 * scale, { fill: disc });
    if (number && panel.numbers === "on walls") {
      const width = Math.max(1.5, scale / 14);
      pen.box(point, scale - width, scale - width, 0, {
        fill: css(bitmap.colorAt(cell)),
        stroke: pen.theme.wall,
        width,
      });
    }
    if (number) {
      const style = disc ? { color: pen.theme.onState, weight: 700 } : { color };
      pen.text(number, point, { size, room: (disc ? 0.78 : 0.9) * scale, ...style });
    }
    if (symbol && !number)
      pen.text(symbol, point, { size: 1.25 * size, color, weight: 700, room: 0.9 * scale });
    else if (symbol && scale >= 1.5 * LEAST_FOR_TEXT) {
      const corner = { x: point.x - 0.46 * scale, y: point.y - 0.33 * scale };
      pen.text(symbol, corner, { size: 0.75 * size, color, weight: 700, align: "left", room: 0.9 * scale });
    }
  }
}

function numberAt({ values, low, high, upTo = high }, cell) {
  return values[cell] >= low && values[cell] <= upTo ? short(values[cell]) : "";
}

/** A start is a disc and a goal is a square. Around a number, each is only an outline. */
function drawEnds(pen, frame, areOutlines) {
  const { map, scale } = frame;
  const roles = [
    { cells: endCells(map, "goals"), letter: "G", color: pen.theme.goal, ink: DARK_INK, roundness: 0.18 },
    { cells: endCells(map, "starts"), letter: "S", color: pen.theme.start, ink: "#ffffff", roundness: 0.5 },
  ];
  for (const { cells, letter, color, ink, roundness } of roles) {
    if (cells.length > MOST_LONE_ENDS) {
      pen.within(frame, () => drawManyEnds(pen, frame, cells, color));
      continue;
    }
    for (const point of Array.from(cells, (cell) => frame.pointOf(cell))) {
      if (!point.isOnLevel || !frame.contains(point)) continue;
      const side = areOutlines ? scale : Math.max(0.82 * scale, pen.em);
      const box = (style) => pen.box(point, side, side, roundness * side, style);
      if (areOutlines) {
        box({ stroke: pen.theme.ink, width: 5 });
        box({ stroke: color, width: 3 });
      } else {
        box({ fill: color, stroke: pen.theme.ink, width: 1.25 });
        // An end on a key or another symbol must not hide it.
        const words = letter + symbolAt(map, frame.cellNear(point));
        pen.text(words, point, {
          size: (words.length > 1 ? 0.5 : 0.62) * side,
          color: ink,
          weight: 700,
          room: 0.85 * side,
        });
      }
    }
  }
}

function drawManyEnds(pen, frame, cells, color) {
  const side = Math.max(1, 0.25 * frame.scale);
  const stride = frame.scale < 3 ? Math.ceil(cells.length / 20_000) : 1;
  pen.context.fillStyle = color;
  for (let index = 0; index < cells.length; index += stride) {
    const point = frame.pointOf(cells[index]);
    if (!frame.shows(point)) continue;
    if (side < 4) pen.context.fillRect(point.x, point.y, side, side);
    else
      pen.disc({ x: point.x + 0.3 * frame.scale, y: point.y - 0.3 * frame.scale }, side / 2, { fill: color });
  }
}
