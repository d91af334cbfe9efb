// A budget on top of any rule: what it counts, how much of it there is, and what refills it.
// menu/budgets.py describes the choice.

import { field, fill, h, option } from "../dom.js";
import { isMarker } from "../map.js";
import { plainField, slider } from "./controls.js";

const MOST_SYMBOLS = 16;

export function budgetControl(entry, map, choice, choose) {
  const change = (changes, gesture) =>
    choose({ ...choice(), budget: { ...choice().budget, ...changes } }, gesture);
  const counted = h("select", { "aria-label": "Budget" });
  counted.addEventListener("change", () => {
    if (counted.value) change({ k: 1, refills: "", ...choice().budget, ...JSON.parse(counted.value) });
    else choose({ ...choice(), budget: null });
  });
  const amount = slider("At most", (k, gesture) => change({ k }, gesture));
  const symbols = h("input", { type: "text", spellcheck: "false", placeholder: "symbols" });
  const refills = plainField("Refilled on", symbols, (text, gesture) => change({ refills: text }, gesture));
  const kinds = new Map(kindsOf(entry, choice().name, map).map((kind) => [JSON.stringify(kind), kind]));
  fill(
    counted,
    option("", "none"),
    [...kinds].map(([value, kind]) => option(value, inWords(kind, map))),
  );

  function show({ budget }) {
    const value = budget ? JSON.stringify({ counts: budget.counts, of: budget.of }) : "";
    if (budget && !kinds.has(value)) {
      kinds.set(value, budget);
      counted.append(option(value, inWords(budget, map)));
    }
    counted.value = value;
    amount.element.hidden = refills.element.hidden = !budget;
    if (!budget) return;
    amount.show(budget.k);
    refills.show(budget.refills);
  }
  return {
    element: h("div.stack", {}, h("div.row", {}, field("Budget", counted)), amount.element, refills.element),
    show,
  };
}

/** What can be counted on this map, as {counts, of}. */
function kindsOf(entry, ruleName, map) {
  const masks = [...(entry.enters_walls ? [] : ["wall"]), ...map.masks];
  const isSpecial = ({ symbol, wall }) => !wall && symbol !== map.ground && !isMarker(map, symbol);
  const symbols = new Set(map.kinds.filter(isSpecial).map((kind) => kind.symbol));
  return [
    ...masks.flatMap((of) => [
      { counts: "entering", of },
      { counts: "crossing", of },
    ]),
    ...Object.keys(map.numbers).map((of) => ({ counts: "entering", of })),
    ...[...symbols].slice(0, MOST_SYMBOLS).map((of) => ({ counts: "symbol", of })),
    { counts: "moves", of: "" },
    ...(ruleName === "TurnCosts" ? [{ counts: "turns", of: "" }] : []),
  ];
}

function inWords({ counts, of }, map) {
  if (counts === "moves" || counts === "turns") return counts;
  if (counts === "crossing") return `${of} crossings`;
  if (counts === "entering" && Object.hasOwn(map.numbers, of)) return `sum of ${of}`;
  return counts === "entering" && of === "wall" ? "walls" : `${of} cells`;
}
