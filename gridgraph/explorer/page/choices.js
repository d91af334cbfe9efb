// Choices of rule, as menu/__init__.py takes them: {name, settings, budget}.

const USUAL_COSTS = { "~": 5 };
const WALL_BUDGET = { counts: "entering", of: "wall", refills: "" };

/** A rule from the menu with its usual settings, or those of `before` that it shares. */
export function choiceOf(name, menu, map, before) {
  const usual = { name: Object.keys(map.numbers)[0] };
  const settings = menu[name].settings.map((setting) => [
    setting.name,
    before.settings[setting.name] ?? usual[setting.name] ?? setting.default,
  ]);
  return withCostsFor(map, { name, settings: Object.fromEntries(settings), budget: null });
}

export const withSetting = (choice, name, value) => ({
  ...choice,
  settings: { ...choice.settings, [name]: value },
});

/** The budget on top of the rule if there is one, or else the rule's own. */
export const kOf = (choice) => choice.budget?.k ?? choice.settings.k;

export function withK(choice, k) {
  if (!choice.budget && "k" in choice.settings) return withSetting(choice, "k", k);
  return { ...choice, budget: { ...WALL_BUDGET, ...choice.budget, k } };
}

/** Terrain needs a cost for each open symbol. One that has none yet gets its own value, or else 1. */
export function withCostsFor(map, choice) {
  const { costs } = choice.settings;
  if (!costs) return choice;
  const open = [map.ground, ...map.kinds.filter((kind) => !kind.wall).map((kind) => kind.symbol)];
  const missing = open.filter((symbol) => !Object.hasOwn(costs, symbol));
  if (missing.length === 0) return choice;
  const usual = (symbol) => {
    if (/^[1-9]\d*$/.test(symbol)) return Number(symbol);
    return Object.hasOwn(USUAL_COSTS, symbol) ? USUAL_COSTS[symbol] : 1;
  };
  const added = Object.fromEntries(missing.map((symbol) => [symbol, usual(symbol)]));
  return withSetting(choice, "costs", { ...costs, ...added });
}
