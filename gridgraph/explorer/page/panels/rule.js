// Choosing a rule and its settings, for one side of the comparison.

import { choiceOf, withSetting } from "../choices.js";
import { button, field, fill, h, onChange, option, select, showing } from "../dom.js";
import { budgetControl } from "./budget.js";
import { numberField, numberInput, plainField, slider } from "./controls.js";

const MOST_COSTS = 24;
const RARE_SETTINGS = ["portals", "unbreakable", "collect"];

export function rulePanel(app, side) {
  const choice = () => app.state.choices[side];
  const rules = h("select", {
    "aria-label": side ? "Second rule" : "Rule",
    onchange: () => app.choose(side, choiceOf(rules.value, app.menu, app.state.map, choice())),
  });
  const exampleOf = (name) => Object.entries(app.catalogue.examples).find(([, rule]) => rule === name)?.[0];
  const example = button(
    "Show an example",
    () => app.attempt(app.replaceDocument("example", { name: exampleOf(choice().name) })),
    { class: "link" },
  );
  const heading = h("h2");
  const about = h("p.faint");
  const body = h("div.stack");
  const element = h("section.stack", {}, h("div.row", {}, heading, example), rules, about, body);
  const offer = onChange(() =>
    fill(
      rules,
      Object.entries(app.menu).map(([name, { label }]) => option(name, label)),
    ),
  );

  // Controls are made again only for another rule or map, so that they keep the focus while in use.
  const controlsFor = onChange((name) => {
    const { map } = app.state;
    const choose = (next, gesture) => app.choose(side, next, gesture);
    const controls = app.menu[name].settings.map((setting) => settingControl(setting, map, choice, choose));
    controls.push(budgetControl(app.menu[name], map, choice, choose));
    const rare = controls.filter((control) => control.isRare);
    const isUsed = RARE_SETTINGS.some((setting) => choice().settings[setting]);
    fill(
      body,
      controls.filter((control) => !control.isRare).map((control) => control.element),
      rare.length > 0 &&
        h(
          "details",
          { open: isUsed && "" },
          h("summary", {}, "More settings"),
          h(
            "div.stack",
            {},
            rare.map((control) => control.element),
          ),
        ),
    );
    return controls;
  });

  function draw({ view, map }) {
    const { name } = choice();
    element.hidden = side === 1 && view !== "compare";
    heading.textContent = view === "compare" ? `Rule ${"AB"[side]}` : "Rule";
    offer(JSON.stringify(Object.keys(app.menu)));
    rules.value = name;
    about.textContent = app.menu[name].about;
    about.hidden = view === "compare";
    example.hidden = view === "compare" || !exampleOf(name);
    const offered = JSON.stringify([[...symbolsOf(map)], map.masks, Object.keys(map.numbers)]);
    for (const control of controlsFor(name, offered)) control.show(choice());
  }
  return { element, draw };
}

function settingControl({ name, label, control, options }, map, choice, choose) {
  const change = (value, gesture) => choose(withSetting(choice(), name, value), gesture);
  const makers = {
    slider: () => slider(label, change),
    number: () => numberField(label, change),
    text: () => plainField(label, h("input", { type: "text", spellcheck: "false" }), change),
    select: () => plainField(label, select(options), change),
    numbers: () => plainField(label, select(Object.keys(map.numbers)), change),
    costs: () => costFields(map, () => choice().settings[name], change),
  };
  const { element, show } = makers[control]();
  return { element, isRare: RARE_SETTINGS.includes(name), show: ({ settings }) => show(settings[name]) };
}

/** A wall's field can be empty, and then it cannot be entered. */
function costFields(map, costs, change) {
  if (!costs()) return { element: h("p.faint", {}, "Each symbol is its own cost."), show() {} };
  const fields = [...symbolsOf(map)].slice(0, MOST_COSTS).map(([symbol, isWall]) => {
    const input = numberInput({ step: "any", placeholder: isWall && "wall" }, (cost, gesture) => {
      const next = { ...costs(), [symbol]: cost };
      if (isWall && cost === null) delete next[symbol];
      change(next, gesture);
    });
    return { symbol, element: field(h("code", {}, symbol), input), show: showing(input) };
  });
  function show(now) {
    for (const each of fields) each.show(now[each.symbol]);
  }
  return {
    element: h(
      "div.costs",
      {},
      fields.map((each) => each.element),
    ),
    show,
  };
}

/** Each of the map's symbols, with whether it is a wall. */
const symbolsOf = (map) => new Map(map.kinds.map(({ symbol, wall }) => [symbol, wall]));
