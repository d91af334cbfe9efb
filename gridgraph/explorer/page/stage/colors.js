// Mixing the picture's colours. Its themes come from draw/themes.py, and the controls' colours are in style.css.

export const DARK_INK = "#16181c"; // For text on a light colour, in either theme.
const HUES = [45, 330, 150, 265, 15, 185, 90];

export const rgb = (hex) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
export const css = ([red, green, blue]) => `rgb(${red} ${green} ${blue})`;
export const mix = (from, to, share) => from.map((value, at) => Math.round(value + (to[at] - value) * share));
export const stateColor = (theme, state) => theme.states[state];
export const markColor = (theme, index) => theme.marks[index % theme.marks.length];

const PROGRESS_SHADES = 32;

export const hasStateColors = (route, theme) => route.stateCount <= theme.states.length;

/**
 * The colour of a route as it arrives at one of its cells, in a state. With more states than colours,
 * it shows how far along the route is.
 */
export function routeColor(theme, { route, plain }, index, state) {
  if (plain || hasStateColors(route, theme)) return stateColor(theme, plain ? 0 : state);
  const share = Math.round((PROGRESS_SHADES * index) / (route.cells.length - 1)) / PROGRESS_SHADES;
  return `#${along(theme.progress, share)
    .map((value) => value.toString(16).padStart(2, "0"))
    .join("")}`;
}

/** Black or white, whichever can be read on this colour. */
export const inkOn = ([red, green, blue]) =>
  0.3 * red + 0.6 * green + 0.1 * blue > 135 ? DARK_INK : "#ffffff";

/** The colour at a share from 0 to 1 of the way along some stops. */
export function along(stops, share) {
  const position = share * (stops.length - 1);
  const index = Math.min(stops.length - 2, Math.floor(position));
  return mix(rgb(stops[index]), rgb(stops[index + 1]), position - index);
}

/** The colour of a symbol on open ground. A key and its door share a hue. */
export function symbolColor(theme, map, symbol) {
  if (symbol === map.ground && !/^[1-9]$/.test(symbol)) return rgb(theme.ground);
  if (map.markers && (symbol === "S" || symbol === "G")) return rgb(theme.ground);
  if (/^\d$/.test(symbol)) return along(theme.numbers, Number(symbol) / 10);
  const hue = symbol === "~" ? 200 : HUES[(symbol.toLowerCase().codePointAt(0) + 1) % HUES.length];
  const isDoor = symbol !== symbol.toLowerCase();
  return fromHue(hue, isDoor ? (theme.symbolLightness + 0.55) / 2 : theme.symbolLightness);
}

function fromHue(hue, lightness) {
  const spread = 0.65 * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].map((offset) => {
    const twelfth = (offset + hue / 30) % 12;
    return Math.round(255 * (lightness - spread * Math.max(-1, Math.min(twelfth - 3, 9 - twelfth, 1))));
  });
}
