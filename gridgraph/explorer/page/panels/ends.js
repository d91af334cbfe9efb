// Where a route may start and end: on cells that were placed, on a symbol, on the border or anywhere.

import { button, field, fill, h, onChange, option } from "../dom.js";

const REGIONS = { ANYWHERE: "anywhere", BORDER: "the border" };
const MOST_SYMBOLS = 40;
const PLACED = "placed";

export function endsPanel(app) {
  const rows = [endRow(app, "starts", "Start"), endRow(app, "goals", "Goal")];
  const element = h(
    "section.stack",
    {},
    h("h2", {}, "Ends"),
    rows.map((row) => row.element),
  );
  function draw(state) {
    for (const row of rows) row.draw(state);
  }
  return { element, draw };
}

function endRow(app, role, label) {
  const place = button("Set", () => app.set({ tool: role }), {
    "aria-label": `Set the ${label.toLowerCase()}`,
    title: `Then click a cell. Key: ${label[0]}`,
  });
  const where = h("select", { "aria-label": label, onchange: choose });
  const element = h("div.row", {}, field(label, where), place);

  function choose() {
    if (where.value === PLACED)
      return app.set({ tool: role, message: { text: "Click its cell on the map." } });
    app.edit({ map: { ...app.state.map, [role]: JSON.parse(where.value) } });
    if (app.state.tool === role) app.set({ tool: "paint" }); // Or the list would go back to "placed".
  }

  const offer = onChange((kinds, chosen) => {
    const symbols = [...new Set(kinds.filter((kind) => !kind.wall).map((kind) => kind.symbol))];
    const ends = [
      ...Object.keys(REGIONS).map((region) => ({ region })),
      ...symbols.slice(0, MOST_SYMBOLS).map((symbol) => ({ symbols: [symbol] })),
    ];
    const values = new Set([PLACED, ...ends.map((end) => JSON.stringify(end)), chosen]);
    fill(
      where,
      [...values].map((value) => option(value, value === PLACED ? PLACED : inWords(JSON.parse(value)))),
    );
  });

  function draw({ map, tool }) {
    const chosen = map[role].cells ? PLACED : JSON.stringify(map[role]);
    offer(map.kinds, chosen);
    where.value = tool === role ? PLACED : chosen;
    place.ariaPressed = String(tool === role);
  }
  return { element, draw };
}

const inWords = ({ region, symbols }) => REGIONS[region] ?? `any ${symbols.join(" or ")}`;
