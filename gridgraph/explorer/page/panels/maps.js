// Getting another map, and changing this one's size and edges.

import { button, h, onChange, option } from "../dom.js";
import { colsOf, rowsOf } from "../map.js";

const SECONDS_TO_OFFER = 24 * 3600; // An older draft is only in the list.

function draftInWords({ seconds, about }) {
  const when = new Date(1000 * seconds).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  return `${when}: ${about}`;
}

/** A message that offers the last explorer's work, if this one has none of its own yet. */
export function offerOfDraft(app) {
  const [draft] = app.catalogue.drafts;
  if (!draft || app.shared.history.canUndo || Date.now() / 1000 - draft.seconds > SECONDS_TO_OFFER)
    return null;
  const run = () => app.attempt(app.replaceDocument("draft", { name: draft.name }));
  return { text: `Your last work is kept (${draftInWords(draft)}).`, action: { label: "Reopen it", run } };
}

export function mapPanel(app) {
  const { examples, families, drafts } = app.catalogue;
  let seed = 0;
  const size = () => ({ rows: rows.valueAsNumber, cols: cols.valueAsNumber });
  const generate = (family) =>
    app.attempt(app.replaceDocument("generate", { family, ...size(), seed: seed++ }));

  const source = h(
    "select",
    { "aria-label": "Example or family", onchange: pick },
    h("option", { value: "", disabled: "", selected: "" }, "Pick a map…"),
    h(
      "optgroup",
      { label: "Examples" },
      Object.keys(examples).map((name) => option(name)),
    ),
    drafts.length > 0 &&
      h(
        "optgroup",
        { label: "Your earlier work" },
        drafts.map((draft) => option(draft.name, draftInWords(draft))),
      ),
    h(
      "optgroup",
      { label: "Families" },
      Object.entries(families).map(([name, title]) => h("option", { title }, name)),
    ),
  );
  const again = button("", pick);
  function pick() {
    if (Object.hasOwn(families, source.value)) generate(source.value);
    else {
      const errand = Object.hasOwn(examples, source.value) ? "example" : "draft";
      app.attempt(app.replaceDocument(errand, { name: source.value }));
    }
  }

  const [rows, cols] = ["Rows", "Columns"].map((label) =>
    h("input", { type: "number", min: 1, required: "", "aria-label": label }),
  );
  function resize(event) {
    event.preventDefault();
    app.attempt(app.replaceDocument("resize", size()));
  }

  const wrap = h("input", { type: "checkbox" });
  wrap.addEventListener("change", () => {
    const { map } = app.state;
    app.edit({ map: { ...map, wrap: map.wrap.map(() => wrap.checked) } });
  });

  const element = h(
    "section.stack",
    {},
    h("h2", {}, "Map"),
    h("div.row", {}, source, again),
    h("form.row", { onsubmit: resize }, rows, "×", cols, h("button", {}, "Resize")),
    h(
      "div.row",
      {},
      button("Open or paste…", () => app.openDialog.show()),
      h("label.check", { title: "Join opposite edges" }, wrap, "wrap"),
    ),
  );

  const showSize = onChange(() => {
    rows.value = rowsOf(app.state.map);
    cols.value = colsOf(app.state.map);
  });
  function draw({ map }) {
    showSize(map.shape);
    again.hidden = !source.value;
    again.textContent = Object.hasOwn(families, source.value) ? "Another" : "Reset";
    wrap.checked = map.wrap.every(Boolean);
    wrap.indeterminate = !wrap.checked && map.wrap.some(Boolean);
  }
  return { element, draw };
}
