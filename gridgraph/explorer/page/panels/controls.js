// Labelled controls. Each is {element, show(value)}, and calls `change` with a value and a gesture.

import { field, h, showing } from "../dom.js";

const SLIDER_MOST = 10;

export function plainField(label, control, change) {
  control.addEventListener("input", () => change(control.value, control));
  return { element: field(label, control), show: showing(control) };
}

/** An empty field is sent as null, so that Python says what is wrong and no old answer stays on show. */
export function numberInput(attributes, change) {
  const input = h("input", { type: "number", min: 0, ...attributes });
  input.addEventListener("input", () => change(input.value === "" ? null : input.valueAsNumber, input));
  return input;
}

export function numberField(label, change) {
  const input = numberInput({ step: "any" }, change);
  return { element: field(label, input), show: showing(input) };
}

export function slider(label, change) {
  const range = h("input", { type: "range", min: 0, max: SLIDER_MOST, "aria-label": label });
  range.addEventListener("input", () => change(range.valueAsNumber, range));
  const number = numberInput({ "aria-label": `${label}, as a number` }, change);
  const showNumber = showing(number);
  function show(k) {
    if (!range.matches(":focus") || k > range.max) range.max = Math.max(SLIDER_MOST, k);
    range.value = k;
    showNumber(k);
  }
  return { element: h("div.slider", {}, h("span", {}, `${label}, `, h("i", {}, "k")), number, range), show };
}
