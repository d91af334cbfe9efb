// What can be taken away from the page. Only the script needs Python.

import { download } from "./dom.js";
import { colsOf, rowsOf } from "./map.js";

export function saveProblem(app) {
  download("explored.json", new Blob([app.shared.text()], { type: "application/json" }));
  const yours = app.state.choices[0].name.startsWith("your ") ? " --rule FILE.py:NAME" : "";
  app.say(
    `It holds the map, the ends and the rule. Open it here, or run: gridgraph solve explored.json${yours}`,
  );
}

export async function savePicture(app) {
  if (app.state.view === "design") download("explored.svg", app.machinePicture());
  else download("explored.png", await app.stage.picture());
}

export async function saveScript(app) {
  const { text } = await app.client.ask("script", { view: app.state.view });
  download("explored.py", new Blob([text], { type: "application/octet-stream" }));
}

/** The symbols alone, as a solver would read them. A blank line separates levels. */
function rowsAsText(map) {
  const symbols = map.kinds.map((kind) => kind.symbol);
  const gap = symbols.every((symbol) => [...symbol].length === 1) ? "" : " ";
  const lines = [];
  for (let line = 0; line * colsOf(map) < map.cells.length; line++) {
    if (line > 0 && line % rowsOf(map) === 0) lines.push("");
    const kinds = map.cells.subarray(line * colsOf(map), (line + 1) * colsOf(map));
    lines.push(Array.from(kinds, (kind) => symbols[kind]).join(gap));
  }
  return `${lines.join("\n")}\n`;
}

export function saveRows(app) {
  download("explored.txt", new Blob([rowsAsText(app.state.map)], { type: "text/plain" }));
  app.say(
    "It holds only the rows of symbols, for a solver of your own. “Save problem” keeps the ends and the rule.",
  );
}
