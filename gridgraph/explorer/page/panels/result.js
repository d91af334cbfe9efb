// The answer: the cost, how many routes tie for it, and whether the engines agree.

import { button, fill, h, onChange } from "../dom.js";
import { agreementOf, CURVE, ROUTE, TIES } from "../questions.js";

const LONG_COST = 10; // In characters. A longer one is set smaller, to stay on one line.

export function resultPanel(app) {
  const cost = h("output.cost", { "aria-label": "Cost" });
  const counts = h("p.counts");
  const ties = h("span.ties");
  const showsTies = h("input", {
    type: "checkbox",
    onchange: () => app.set({ showsTies: showsTies.checked, view: "route" }),
  });
  const tiesSwitch = h("label.check", {}, showsTies, "show");
  const engines = h("div.engines");
  const report = h("pre");
  const dialog = h(
    "dialog",
    { "aria-label": "The engines" },
    h("h2", {}, "The engines"),
    report,
    h("form.buttons", { method: "dialog" }, h("button.primary", {}, "Close")),
  );
  const heading = h("h2");
  const element = h(
    "section.stack.result",
    {},
    heading,
    h("div", {}, cost, counts),
    h("div.row", {}, ties, tiesSwitch),
    engines,
    dialog,
  );

  const showRoute = onChange((route, error, firstPoint) => {
    cost.textContent = route ? (route.cost ?? "No route") : error ? "No answer" : "…";
    cost.classList.toggle("long", cost.textContent.length > LONG_COST);
    const remedy =
      firstPoint &&
      button(`It takes ${firstPoint.label}`, () => app.choose(0, firstPoint.choice), { class: "link" });
    fill(counts, route?.found ? route.counts.join(", ") : route && remedy);
  });

  const showAgreement = onChange((agreement, error) => {
    report.textContent = agreement?.report ?? error ?? "";
    const details = (label) => button(label, () => dialog.showModal(), { class: "link" });
    if (error) fill(engines, details("The engines could not be compared"));
    else if (!agreement) fill(engines, h("span.faint", {}, "Checking the engines…"));
    else if (!agreement.ran)
      fill(
        engines,
        button("Check the engines", () => app.set({ insists: true })),
      );
    else if (agreement.ok)
      fill(engines, h("b.good", {}, "✓ "), details(`${agreement.engines.join(", ")} agree`));
    else fill(engines, h("b.bad", {}, "✗ "), details("The engines disagree"));
  });

  function draw(state) {
    const { answers } = app;
    const hasFailed = Boolean(answers.errorOf(ROUTE));
    const route = answers.to(ROUTE);
    heading.textContent = app.menu[state.choices[0].name].measure + (state.view === "compare" ? " (A)" : "");
    showRoute(route, hasFailed, !answers.to(CURVE)?.otherRule && answers.to(CURVE)?.points[0]);
    const count = answers.to(TIES)?.count ?? (answers.errorOf(TIES) ? "Uncounted" : "…");
    ties.textContent = `${count} best route${count === "1" ? "" : "s"}`;
    ties.title = answers.errorOf(TIES) ?? "";
    showsTies.checked = state.showsTies;
    ties.parentElement.classList.toggle("unseen", hasFailed || route?.found === false);
    engines.classList.toggle("unseen", hasFailed);
    showAgreement(answers.to(agreementOf(state)), answers.errorOf(agreementOf(state)));
  }
  return { element, draw };
}
