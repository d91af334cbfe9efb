// A map's numbers as shades. The scale spans them all, so that no number is darker than the legend's end.

import { remembered } from "../dom.js";
import { rangeOf } from "../map.js";

export const NO_NUMBER = 255; // The other shades are below it.
const WIDE_RANGE = 50; // Past this ratio, one dear cell would bleach all the rest.

export const shadeOf = remembered((values) => {
  const { low, high } = rangeOf(values);
  const isLogarithmic = low >= 0 && high > WIDE_RANGE * Math.max(1, low);
  const scaled = isLogarithmic ? Math.log1p : (value) => value / 2; // Halves, whose difference cannot overflow.
  const [least, span] = [scaled(low), scaled(high) - scaled(low) || 1];
  const cells = new Uint8Array(values.length);
  for (let at = 0; at < cells.length; at++) {
    const value = Number(values[at]);
    cells[at] = Number.isFinite(value) ? ((scaled(value) - least) / span) * (NO_NUMBER - 1) : NO_NUMBER;
  }
  return { low, high, isLogarithmic, cells };
});
