// The top bar: the views, undo, saving, the theme and the help.

import { button, h } from "../dom.js";
import { KEYS } from "../keys.js";
import { savePicture, saveProblem, saveRows, saveScript } from "../saving.js";
import { VIEWS } from "../stage/views.js";

export function header(app) {
  const tabs = Object.entries(VIEWS).map(([view, { label }], index) => ({
    view,
    element: button(label, () => app.set({ view }), { title: `Key: ${index + 1}` }),
  }));
  const undo = button("Undo", () => app.shared.undo(), { title: "Ctrl+Z" });
  const redo = button("Redo", () => app.shared.redo(), { title: "Ctrl+Shift+Z" });
  const theme = button("", () => app.set({ theme: app.theme === "dark" ? "light" : "dark" }));
  const help = helpDialog();
  const save = (label, work) =>
    button(label, () => app.attempt(Promise.resolve(work(app))), { "aria-label": `Save ${label}` });

  const element = h(
    "header",
    {},
    h("h1", {}, "gridgraph"),
    h(
      "nav.segments",
      { "aria-label": "View" },
      tabs.map((tab) => tab.element),
    ),
    h(
      "div.actions",
      {},
      h("div.joined", {}, undo, redo),
      h("span.faint", {}, "Save"),
      h(
        "div.joined",
        {},
        save("problem", saveProblem),
        save("text", saveRows),
        save("picture", savePicture),
        save("Python", saveScript),
      ),
      theme,
      button("?", () => help.showModal(), { "aria-label": "Help" }),
    ),
    help,
  );

  function draw(state) {
    for (const tab of tabs) tab.element.ariaPressed = String(tab.view === state.view);
    undo.disabled = !app.shared.history.canUndo;
    redo.disabled = !app.shared.history.canRedo;
    theme.textContent = app.theme === "dark" ? "Light" : "Dark";
  }
  return { element, draw };
}

function helpDialog() {
  const mouse = [
    ["Drag", "Paint, or move S or G. A stroke that begins on a wall erases"],
    ["Point", "See a cell's cost in each state, and its edges"],
    ["Wheel", "Zoom. Drag with Shift or the right button to pan"],
  ];
  const rows = [...mouse, ...KEYS].map(([keys, effect]) =>
    h("tr", {}, h("th", {}, keys), h("td", {}, effect)),
  );
  return h(
    "dialog",
    { "aria-label": "Help" },
    h("h2", {}, "Mouse and keys"),
    h("table.keys", {}, rows),
    h("form.buttons", { method: "dialog" }, h("button.primary", {}, "Close")),
  );
}
