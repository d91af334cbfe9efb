// Making elements. Strings only ever become text nodes, so a user's symbols and names stay text.

/** h("button.wide", {title: "…", onclick}, "Label"). A null or false attribute or child is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, attributes, children);
}

export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, attributes, children);
}

function filled(element, classes, attributes, children) {
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else if (isPresent(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

const isPresent = (value) => value !== null && value !== undefined && value !== false;

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

export const button = (label, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, label);

export const field = (label, ...controls) => h("label.field", {}, h("span", {}, label), controls);

export const option = (value, label = value) => h("option", { value }, label);

/** A function that does its work only when one of its arguments is not what it was last time. */
export function onChange(work) {
  let last = null;
  let result;
  return (...values) => {
    if (!last || values.some((value, index) => value !== last[index])) result = work(...values);
    last = values;
    return result;
  };
}

/** A function of one object, which works out its result only once for each. */
export function remembered(work) {
  const results = new WeakMap();
  return (object) => results.get(object) ?? results.set(object, work(object)).get(object);
}

/** Make a control show a value, without disturbing someone who is typing another. */
export function showing(control) {
  return onChange((value) => {
    const isShown = control.type === "number" ? control.valueAsNumber === value : control.value === value;
    // A number that is only begun, such as "." or "1e", has no value yet.
    if (!isShown && !control.validity.badInput) control.value = value ?? "";
  });
}

export const select = (options, attributes = {}) =>
  h(
    "select",
    attributes,
    options.map((each) => option(...[each].flat())),
  );

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** A cost in few characters. */
export function short(cost) {
  if (!Number.isFinite(cost)) return "";
  if (Math.abs(cost) >= 1e5) return cost.toExponential(1).replace("+", "");
  return String(Math.abs(cost) >= 100 ? Math.round(cost) : Number(cost.toPrecision(3)));
}

export function download(name, blob) {
  const address = URL.createObjectURL(blob);
  h("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
