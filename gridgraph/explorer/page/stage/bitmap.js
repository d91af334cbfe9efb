// One level of the map as an image with a pixel for each cell. Zooming and panning only stretch it.

import { colsOf, rowsOf } from "../map.js";
import { along, mix, rgb, routeColor, symbolColor } from "./colors.js";
import { eachLeg } from "./route.js";
import { NO_NUMBER, shadeOf } from "./shade.js";

const SHADES = 255;
const DOTS_OF_ONE_COLOR = 256;

const pixel = ([red, green, blue]) => (0xff << 24) | (blue << 16) | (green << 8) | red;
const unpixel = (value) => [value & 0xff, (value >> 8) & 0xff, (value >> 16) & 0xff];
const table = (size, colorOf) => Int32Array.from({ length: size }, (_, index) => pixel(colorOf(index)));

export class Bitmap {
  canvas = document.createElement("canvas");
  #image = null;
  #pixels = null;
  #firstCell = 0;
  #inputs = [];

  /**
   * A panel's `heat` colours cells by their `values`, along `ramp` from `low` to `high`. Those past `upTo` are
   * left alone, and those past `frontFrom` are a search's front. If it `standsAlone`, the map under it has no
   * colours of its own, which could be taken for heat. `numbers` are shaded, and a dotted route is pixels.
   */
  update(map, level, theme, panel, numbers, isDotted) {
    const { heat, route, routeState, plain } = panel;
    const inputs = [
      map,
      level,
      theme,
      numbers,
      isDotted && route,
      routeState,
      plain,
      ...Object.values(heat || {}).flat(),
    ];
    if (inputs.length === this.#inputs.length && inputs.every((each, at) => each === this.#inputs[at]))
      return;
    this.#inputs = inputs;
    this.#resize(colsOf(map), rowsOf(map));
    this.#firstCell = level * this.#pixels.length;
    const cells = this.#onLevel(map.cells);
    this.#paintKinds(map, cells, theme, heat?.standsAlone);
    if (numbers && !heat?.standsAlone) this.#paintNumbers(numbers, theme);
    if (heat) this.#paintHeat(map, cells, theme, heat);
    if (isDotted) this.#paintRoute(panel, theme);
    this.canvas.getContext("2d").putImageData(this.#image, 0, 0);
  }

  colorAt(cell) {
    return unpixel(this.#pixels[cell - this.#firstCell]);
  }

  #resize(width, height) {
    if (this.#image?.width === width && this.#image.height === height) return;
    Object.assign(this.canvas, { width, height });
    this.#image = new ImageData(width, height);
    this.#pixels = new Int32Array(this.#image.data.buffer);
  }

  #onLevel(values) {
    return values.subarray(this.#firstCell, this.#firstCell + this.#pixels.length);
  }

  #paintKinds(map, cells, theme, isBare) {
    const pixels = this.#pixels;
    const colorOf = (kind) =>
      isBare ? rgb(kind.wall ? theme.wall : theme.ground) : kindColor(theme, map, kind);
    const colors = table(map.kinds.length, (index) => colorOf(map.kinds[index]));
    for (let at = 0; at < pixels.length; at++) pixels[at] = colors[cells[at]];
  }

  #paintNumbers(numbers, theme) {
    const pixels = this.#pixels;
    const shades = this.#onLevel(shadeOf(numbers).cells);
    const ramp = table(NO_NUMBER + 1, (shade) =>
      shade < NO_NUMBER ? along(theme.numbers, shade / (NO_NUMBER - 1)) : rgb(theme.noNumber),
    );
    const plain = pixel(rgb(theme.ground));
    for (let at = 0; at < pixels.length; at++) if (pixels[at] === plain) pixels[at] = ramp[shades[at]];
  }

  #paintHeat(
    map,
    cells,
    theme,
    { values, ramp, low, high, upTo = high, frontFrom = Infinity, wallShare = 0 },
  ) {
    const pixels = this.#pixels;
    const shown = this.#onLevel(values);
    const isWall = Uint8Array.from(map.kinds, (kind) => kind.wall);
    // A wall keeps some of its own colour, so that it can still be seen to be one.
    const onOpenAndWall = (color) => [color, mix(color, rgb(theme.wall), wallShare)].map(pixel);
    const colors = Int32Array.from(
      Array.from({ length: SHADES + 1 }, (_, shade) => onOpenAndWall(along(ramp, shade / SHADES))).flat(),
    );
    const front = Int32Array.from(onOpenAndWall(rgb(theme.front)));
    const shadesPerUnit = high > low ? SHADES / (high - low) : 0;
    for (let at = 0; at < pixels.length; at++) {
      const value = shown[at];
      if (!(value >= low && value <= upTo)) continue;
      const shade = high > low ? Math.min(SHADES, (value - low) * shadesPerUnit) | 0 : SHADES;
      pixels[at] = value > frontFrom ? front[isWall[cells[at]]] : colors[2 * shade + isWall[cells[at]]];
    }
  }

  #paintRoute(panel, theme) {
    const { route, routeState } = panel;
    eachLeg(route, routeState, (first, end, state) => {
      for (let run = first; run < end; run += DOTS_OF_ONE_COLOR) {
        const color = pixel(rgb(routeColor(theme, panel, run, state)));
        // A cell on another level is past the ends of the array, where writing does nothing.
        for (const cell of route.cells.subarray(run, Math.min(end, run + DOTS_OF_ONE_COLOR))) {
          this.#pixels[cell - this.#firstCell] = color;
        }
      }
    });
  }
}

/** Only the first few masks have a colour, since one that was used twice would contradict the legend. */
export function kindColor(theme, map, { symbol, wall, masks }) {
  const color = wall ? rgb(theme.wall) : symbolColor(theme, map, symbol);
  const mask = theme.masks[map.masks.indexOf(masks[0])];
  return mask ? mix(color, rgb(mask), wall ? 0.35 : 0.8) : color;
}
