// The key under the picture. It is on the canvas, so that a saved picture explains itself.
//
// An item has a `label`, after a `swatch`, `line`, `dot`, `ring` or `piece`, or a `ramp` from `low` to `high`.

import { drawPiece } from "./overlays.js";

const ROW_HEIGHT = 1.6; // In ems.
const TEXT_SIZE = 0.92;

/** Break the items into rows. The result has the `height` that they need, and `draw(top)`. */
export function planLegend(pen, items, width) {
  const gap = 1.3 * pen.em;
  const rows = [{ parts: [], width: -gap }];
  for (const part of items.filter(Boolean).map((item) => partOf(pen, simplified(item)))) {
    if (rows.at(-1).parts.length > 0 && rows.at(-1).width + gap + part.width > width - 2 * gap) {
      rows.push({ parts: [], width: -gap });
    }
    rows.at(-1).parts.push(part);
    rows.at(-1).width += gap + part.width;
  }
  const draw = (top) => {
    rows.forEach((row, index) => {
      let x = (width - row.width) / 2;
      for (const part of row.parts) {
        part.draw(x, top + (index + 0.5) * ROW_HEIGHT * pen.em);
        x += part.width + gap;
      }
    });
  };
  return { height: (rows.length * ROW_HEIGHT + 0.6) * pen.em, draw };
}

/** A ramp from a value to itself is the one colour that the picture has. */
const simplified = (item) =>
  item.ramp && item.low === item.high
    ? { swatch: item.only ?? item.ramp.at(-1), label: `${item.label}: ${item.low}` }
    : item;

function partOf(pen, item) {
  const { em, theme } = pen;
  const words = (text) => ({
    width: pen.widthOf(text, TEXT_SIZE * em),
    draw: (x, y) => pen.text(text, { x, y }, { size: TEXT_SIZE * em, color: theme.faint, align: "left" }),
  });
  const bar = (width, height, fillAt) => ({
    width,
    draw: (x, y) =>
      pen.box({ x: x + width / 2, y }, width, height, 2, {
        fill: fillAt(x, x + width),
        stroke: height > em / 2 && theme.frame,
      }),
  });
  const gradient = (left, right) => {
    const made = pen.context.createLinearGradient(left, 0, right, 0);
    for (const [at, color] of item.ramp.entries()) made.addColorStop(at / (item.ramp.length - 1), color);
    return made;
  };
  const pieces = item.ramp
    ? [words(`${item.label}:`), words(item.low), bar(7 * em, 0.75 * em, gradient), words(item.high)]
    : [words(item.label)];
  if (item.swatch) pieces.unshift(bar(0.9 * em, 0.9 * em, () => item.swatch));
  if (item.line) pieces.unshift(bar(1.4 * em, 0.32 * em, () => item.line));
  const icon = (draw) => pieces.unshift({ width: em, draw: (x, y) => draw({ x: x + em / 2, y }) });
  if (item.dot) icon((point) => pen.disc(point, 0.28 * em, { fill: item.dot }));
  if (item.ring) icon((point) => pen.disc(point, 0.45 * em, { stroke: item.ring, width: 2.5 }));
  if (item.piece) icon((point) => drawPiece(pen, point, 0.85 * em, item.piece, item.isHollow));

  const space = 0.45 * em;
  return {
    width: pieces.reduce((sum, piece) => sum + piece.width + space, -space),
    draw(left, y) {
      let x = left;
      for (const piece of pieces) {
        piece.draw(x, y);
        x += piece.width + space;
      }
    },
  };
}
