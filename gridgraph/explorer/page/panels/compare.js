// The table under two formulations: the size of each one's graph, and the work of searching it.

import { button, fill, h, onChange } from "../dom.js";
import { approachesOf, routeOf, SIDES, sizeOf } from "../questions.js";

const FIND = "Find the smallest map on which A and B differ";

const number = (value) => value?.toLocaleString("en") ?? "";

export function compareTable(app) {
  const tables = h("div.tables", { tabindex: 0 });
  const find = button(FIND, async () => {
    Object.assign(find, { textContent: "Looking…", disabled: true });
    const looking = app.replaceDocument("distinguish", {});
    app.attempt(looking.finally(() => Object.assign(find, { textContent: FIND, disabled: false })));
  });
  const element = h("div.stack", {}, h("div.row.centred", {}, find), tables);

  const show = onChange((missing, routeA, routeB, sizeA, sizeB, ...approaches) => {
    const routes = [routeA, routeB];
    const sizes = [sizeA, sizeB];
    const sizeRow = (label, name) => [
      label,
      ...sizes.map((size) => (size ? number(size[name]) || "too many" : missing)),
    ];
    fill(
      tables,
      table(
        "graphs",
        ["", "A", "B"],
        [
          ["least cost", ...routes.map((route) => (route ? (route.cost ?? "no route") : missing))],
          sizeRow("states", "states"),
          sizeRow("nodes", "nodes"),
          sizeRow("edges", "edges"),
          sizeRow("nodes settled", "settled"),
        ],
      ),
      SIDES.map((side) =>
        table(
          "approaches",
          [`Solving ${"AB"[side]}`, "work", "ms"],
          approaches[side]?.rows.map(({ name, work, ms }) => [
            name,
            number(work),
            ms === null ? "skipped" : ms.toFixed(2),
          ]) ?? [[missing]],
        ),
      ),
    );
  });

  function draw() {
    const questions = [routeOf, sizeOf, approachesOf].flatMap((about) => SIDES.map(about));
    const hasFailed = questions.some((question) => app.answers.errorOf(question));
    show(hasFailed ? "no answer" : "…", ...questions.map((question) => app.answers.to(question)));
  }
  return { element, draw };
}

function table(kind, headings, rows) {
  return h(
    `table.${kind}`,
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map(([name, ...cells]) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, name),
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
}
