// The cell under the cursor: its cost in each state, and the edges that leave it.

import { button, fill, h, onChange } from "../dom.js";
import { kindAt, nameOf, placeOf } from "../map.js";
import { inspectedCell, inspectionOf } from "../questions.js";
import { nodeAt } from "../stage/cursor.js";

const ARROWS = ["↖", "↑", "↗", "←", "stay", "→", "↙", "↓", "↘"];

export function cellPanel(app) {
  const heading = h("h2");
  const body = h("div.stack");
  const unpin = button("Unpin", () => app.set({ pinned: null }), { class: "link" });
  const element = h(
    "section.stack.cell",
    { "aria-live": "polite", tabindex: 0 },
    h("div.row", {}, heading, unpin),
    body,
  );

  const show = onChange((map, cell, layer, isPinned, inspection, error) => {
    heading.textContent = cell === null ? "Cell" : `Cell ${nameOf(map, cell)}`;
    unpin.hidden = !isPinned;
    if (cell === null) {
      return fill(body, h("p.faint", {}, "Point at a cell to see its cost in each state, and its edges."));
    }
    const { symbol, wall, masks } = kindAt(map, cell);
    const facts = [wall ? "wall" : "open", ...masks, ...(inspection?.numbers ?? [])];
    const drawn = inspection && nodeAt(layer, inspection);
    // The node whose edges are on the map comes first, since a long list may not fit.
    const nodes = inspection?.nodes.toSorted((a, b) => (b === drawn) - (a === drawn)) ?? [];
    fill(
      body,
      h("p", {}, h("code", {}, symbol), ` ${facts.join(", ")}`),
      nodes.length > 1 && !isPinned && h("p.faint", {}, `${nodes.length} states. Press I to pin and scroll.`),
      nodes.map((node) => nodeBox(map, cell, node, node === drawn)),
      inspection?.nodes.length === 0 && h("p.faint", {}, "It is not reached in any state."),
      (inspection?.notes ?? [error ?? "…"]).map((note) => h("p.faint", {}, note)),
    );
  });

  function draw(state) {
    const question = inspectionOf(state);
    const replies = [app.answers.to(question), app.answers.errorOf(question)];
    show(state.map, inspectedCell(state), state.cursor?.layer, state.pinned !== null, ...replies);
  }
  return { element, draw };
}

function nodeBox(map, cell, node, isDrawn) {
  const edges = node.edges.map((edge) => {
    const changesState = edge.layer !== node.layer;
    return h(
      changesState ? "li.crossing" : "li",
      {},
      `${directionOf(map, cell, edge.cell)} `,
      h("b", {}, `+${edge.weight}`),
      changesState && ` to ${edge.title}`,
    );
  });
  return h(
    isDrawn ? "div.node.drawn" : "div.node",
    {},
    h("div.row", {}, h("span", {}, node.title || "the only state"), h("b", {}, `cost ${node.cost}`)),
    h("ul.edges", { "aria-label": "Edges" }, edges, node.hasMore && h("li", {}, "and more")),
  );
}

/** An arrow to a neighbour, and a position for any other cell. */
function directionOf(map, tail, head) {
  const [from, to] = [placeOf(map, tail), placeOf(map, head)];
  const [down, across] = [to.row - from.row, to.col - from.col];
  const isNeighbour = from.level === to.level && Math.abs(down) <= 1 && Math.abs(across) <= 1;
  return isNeighbour ? ARROWS[3 * (down + 1) + across + 1] : nameOf(map, head);
}
