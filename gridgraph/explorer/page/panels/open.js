// Opening a map from pasted text or a file. The page sends its bytes, and never a path.

import { button, field, h, select } from "../dom.js";

export function openDialog(app) {
  let file = null;
  const text = h("textarea", {
    rows: 10,
    spellcheck: "false",
    wrap: "off",
    "aria-label": "The map as text",
    placeholder: "S..#.\n.#.#.\n.#..G",
  });
  const chooser = h("input", { type: "file", "aria-label": "A map file" });
  const wall = h("input", { type: "text", placeholder: "1 or #" });
  const reading = select([
    ["symbols", "a map of symbols"],
    ["costs", "costs"],
    ["maze", "a drawn maze"],
  ]);
  const threshold = h("input", { type: "number", min: 0, step: "any", placeholder: "for a picture" });
  const problem = h("p.problem", { role: "alert" });
  const element = h(
    "dialog",
    { "aria-label": "Open a map" },
    h(
      "form.stack",
      { onsubmit },
      h("h2", {}, "Open a map"),
      h(
        "p.faint",
        {},
        "Paste rows, CSV or JSON. Or choose a file, which can also be a saved problem, an image, a raster, .npy or a Moving AI map.",
      ),
      text,
      chooser,
      field("Read it as", reading),
      field("Wall symbols", wall),
      field("Grey threshold", threshold),
      problem,
      h(
        "div.buttons",
        {},
        button("Cancel", () => element.close()),
        h("button.primary", {}, "Open"),
      ),
    ),
  );
  text.addEventListener("input", () => use(text.value));
  chooser.addEventListener("change", () => use(chooser.files[0] ?? ""));

  /** The last that was given, of text and a file, is what will be opened. */
  function use(content) {
    file = typeof content === "string" ? null : content;
    text.value = file ? "" : content;
    const chosen = new DataTransfer();
    if (file) chosen.items.add(file);
    chooser.files = chosen.files;
  }

  function onsubmit(event) {
    event.preventDefault();
    open();
  }

  /** A map that is refused comes up in the dialog, where its walls can be named or its text mended. */
  async function open() {
    const blob = file ?? new Blob([text.value]);
    try {
      const refusal = app.client.refusalOf(blob.size);
      if (refusal) throw new Error(refusal);
      const content = new Uint8Array(await blob.arrayBuffer());
      const grey = threshold.value === "" ? null : threshold.valueAsNumber;
      await app.replaceDocument("open_file", {
        content,
        reading: reading.value,
        wall: wall.value,
        threshold: grey,
      });
      element.close();
      clear();
    } catch (error) {
      show(error.message);
    }
  }

  function show(message = "") {
    problem.textContent = message;
    if (!element.open) element.showModal();
  }

  /** What was said of one map need not be true of the next. */
  function clear() {
    element.querySelector("form").reset();
    file = null;
  }

  function openAtOnce(content) {
    clear();
    use(content);
    open();
  }

  return { element, show, openAtOnce };
}
