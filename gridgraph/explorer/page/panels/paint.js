// The brushes and the other tools.

import { button, field, fill, h, onChange, option } from "../dom.js";
import { eraserOf, isMarker } from "../map.js";
import { kindColor } from "../stage/bitmap.js";
import { css, inkOn } from "../stage/colors.js";
import { chooseTool, TOOLS } from "../tools.js";

const MOST_SYMBOLS = 16;

export function paintPanel(app) {
  const palette = h("div.palette", { role: "group", "aria-label": "Tool" });
  const isWall = h("input", { type: "checkbox", onchange: useOwnSymbol });
  const symbol = h("input", {
    type: "text",
    maxlength: 12,
    oninput: useOwnSymbol,
    onfocus: useOwnSymbol,
  });
  const other = field("Other", symbol);
  const shaded = h("select", { onchange: showNumbers });
  const numbers = field("Numbers on show", shaded);
  const element = h(
    "section.stack",
    {},
    h("h2", {}, "Paint"),
    palette,
    h("div.row", {}, other, h("label.check", {}, isWall, "wall")),
    numbers,
  );

  let chosen = null;

  function choose(brush) {
    chosen = brush;
    app.set({ tool: "paint", brush });
  }

  /** A brush that was not chosen here came with a new map, where the typed symbol may mean nothing. */
  const clearOwnSymbol = onChange((brush) => {
    if (brush === chosen) return;
    symbol.value = "";
    isWall.checked = false;
  });

  /** On a map of numbers, what is typed as a number is painted as one. */
  function useOwnSymbol() {
    const typed = symbol.value.trim();
    const isNumber = app.state.shaded && !isWall.checked && Number.isFinite(Number(typed));
    const brush = isNumber
      ? { numbers: app.state.shaded, value: Number(typed) }
      : { symbol: typed, wall: isWall.checked };
    if (typed) choose(brush);
  }

  function showNumbers() {
    app.set({ shaded: shaded.value });
    useOwnSymbol();
  }

  const offerNumbers = onChange((names) =>
    fill(
      shaded,
      JSON.parse(names).map((name) => option(name)),
    ),
  );

  const buttonsFor = onChange((_, themeName) => {
    const { map, choices } = app.state;
    const brushes = brushesFor(map, choices[0]).map(({ brush, label, title }) => {
      const color = kindColor(app.catalogue.themes[themeName], map, {
        symbol: brush.symbol ?? map.ground,
        wall: Boolean(brush.wall),
        masks: brush.mask ? [brush.mask] : [],
      });
      const swatch = h(
        "span.swatch",
        { style: { background: css(color), color: inkOn(color) } },
        label ? "" : brush.symbol,
      );
      const element = button([swatch, label], () => choose(brush), {
        title,
        "aria-label": label ?? title,
      });
      return {
        element,
        isChosen: (state) => state.tool === "paint" && JSON.stringify(state.brush) === JSON.stringify(brush),
      };
    });
    const tools = Object.entries(TOOLS).map(([tool, label]) => ({
      element: button(label, () => chooseTool(app, tool)),
      isChosen: (state) => state.tool === tool,
    }));
    const all = [...brushes, ...tools];
    fill(
      palette,
      all.map((each) => each.element),
    );
    return all;
  });

  function draw(state) {
    clearOwnSymbol(state.brush);
    const names = Object.keys(state.map.numbers);
    offerNumbers(JSON.stringify(names));
    shaded.value = state.shaded;
    numbers.hidden = names.length < 2;
    other.firstChild.textContent = state.shaded ? "Number" : "Other";
    symbol.placeholder = state.shaded ? "such as 9" : "a, A, ~, 5";
    const offered = JSON.stringify(brushesFor(state.map, state.choices[0]));
    for (const each of buttonsFor(offered, app.theme))
      each.element.ariaPressed = String(each.isChosen(state));
  }
  return { element, draw };
}

/** The wall, the eraser, the map's masks and symbols, and those to which the rule gives a meaning. */
function brushesFor(map, { settings }) {
  const keys = [...(settings.keys ?? "")].slice(0, 3).flatMap((key) => [key, key.toUpperCase()]);
  const suggested = [
    ...keys,
    ...(settings.portals ?? ""),
    ...(settings.places ?? ""),
    ...(settings.costs ? "~" : ""),
  ];
  const kinds = [...map.kinds, ...suggested.map((symbol) => ({ symbol, wall: false }))];
  const symbols = new Map();
  for (const { symbol, wall } of kinds) {
    if (symbol === (wall ? map.wallSymbol : map.ground) || isMarker(map, symbol)) continue;
    const title = `Symbol ${symbol}${wall ? ", a wall" : ""}`;
    symbols.set(title, { brush: { symbol, wall }, title });
  }
  const inOrder = [...symbols.keys()].sort((a, b) => a.localeCompare(b, "en")).map((key) => symbols.get(key));
  return [
    { brush: { symbol: map.wallSymbol, wall: true }, label: "Wall" },
    { brush: eraserOf(map), label: "Erase" },
    ...map.masks.map((mask) => ({ brush: { mask }, label: mask })),
    ...inOrder.slice(0, MOST_SYMBOLS),
  ];
}
