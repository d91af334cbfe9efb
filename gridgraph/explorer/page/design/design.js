// The Design view: the rule's state machine, and what `examine` finds that each part of its state is for.

import { button, fill, h, onChange } from "../dom.js";
import { EXAMINATION, MACHINE } from "../questions.js";
import { machineDiagram, machineKey } from "./machine.js";

export function designPanel(app) {
  const machine = h("section.stack.machine");
  const findings = h("section.stack.findings", { "aria-live": "polite" });
  const element = h("div.design", { tabindex: 0 }, machine, findings);

  app.machinePicture = () => {
    const diagram = machine.querySelector("svg");
    if (!diagram) throw new Error("This rule has no state machine to save.");
    return new Blob([new XMLSerializer().serializeToString(diagram)], { type: "image/svg+xml" });
  };

  const showMachine = onChange((found, theme) => {
    const hasDiagram = Boolean(found?.boxes);
    fill(
      machine,
      h("h2", {}, "State machine"),
      h("p.faint", {}, found?.notes ?? "…"),
      hasDiagram && [machineDiagram(found, theme), h("p.faint", {}, machineKey(found))],
    );
  });

  function load({ map, titles, routes }) {
    app.edit({ map });
    app.set({ view: "route", witness: { titles, routes } });
    app.stage.canvas.focus();
  }

  const card = ({ title, values, text, example, action }) =>
    h(
      "div.node.stack",
      {},
      h("b", {}, title),
      values && h("p.faint", {}, `Its values: ${values}`),
      h("p", {}, text),
      example &&
        h(
          "div",
          {},
          button(action, () => load(example)),
        ),
    );

  const showFindings = onChange((report, error) => {
    fill(
      findings,
      h("h2", {}, "What the state is for"),
      h("p.faint", {}, report?.summary ?? error ?? "Trying the rule on small maps like this one…"),
      report?.findings.map(card),
      report?.remarks.map((remark) => h("p", {}, remark)),
    );
  });

  function draw({ view }) {
    element.hidden = view !== "design";
    app.stage.element.hidden = view === "design";
    showMachine(app.answers.to(MACHINE), app.catalogue.themes[app.theme]);
    showFindings(app.answers.to(EXAMINATION), app.answers.errorOf(EXAMINATION));
  }
  return { element, draw };
}
