// The trade-off curve: the least cost for each budget. Clicking a point chooses that budget.

import { button, fill, h, onChange, svg } from "../dom.js";
import { CURVE, ROUTE } from "../questions.js";

const [WIDTH, HEIGHT] = [260, 150];
const PLOT = { left: 16, top: 24, bottom: HEIGHT - 44 };
const CHARACTER_WIDTH = 8;
const MOST_LARGE_POINTS = 9;

export function curvePanel(app) {
  const chart = h("div.chart");
  const heading = h("h2");
  const element = h("section.stack", {}, heading, chart);
  let focusedK = null; // The point that had the keyboard's focus when it was chosen.

  function choose(point, byKey) {
    focusedK = byKey ? point.k : null;
    app.choose(0, point.choice);
  }

  const show = onChange((curve, error) => {
    const other = curve?.otherRule;
    const first = curve?.points[0];
    const link = first && button(other, () => choose(first), { class: "link", title: "Switch to it" });
    fill(heading, other ? ["Steps under ", link ?? other] : "Cost for each budget");
    if (!curve) return fill(chart, h("p.faint", {}, error ?? "…"));
    if (curve.points.length === 0) {
      const reach = curve.most === null ? "any number of" : `up to ${curve.most}`;
      return fill(chart, h("p.faint", {}, `There is no route with ${reach} ${curve.noun}.`));
    }
    fill(chart, plot(curve, other ? null : choose));
    chart.querySelector(`[data-k="${focusedK}"]`)?.focus();
    focusedK = null;
  });

  function draw() {
    show(app.answers.to(CURVE), app.answers.errorOf(ROUTE) ? "" : app.answers.errorOf(CURVE));
  }
  return { element, draw };
}

/** Without `choose`, the points are only for show. */
function plot({ points, k, noun, most }, choose) {
  const [first, last] = [points[0], points.at(-1)];
  const room = CHARACTER_WIDTH * Math.max(3, ...points.map((point) => point.text.length + 1));
  const right = WIDTH - 6 - Math.min(room, WIDTH / 3);
  const across = (at) => PLOT.left + ((right - PLOT.left) * at) / Math.max(1, last.k);
  const down = (cost) => {
    const share = first.cost > last.cost ? (cost - last.cost) / (first.cost - last.cost) : 0.5;
    return PLOT.bottom - share * (PLOT.bottom - PLOT.top);
  };
  const axis = PLOT.bottom + 12;
  const steps = points.slice(1).map((point) => `H${across(point.k)} V${down(point.cost)}`);
  const current = k === null ? null : points.findLast((point) => point.k <= k);
  let lastLabelled = -Infinity;

  const marks = points.map((point) => {
    const [x, y] = [across(point.k), down(point.cost)];
    const isClear = point === current || !current || Math.abs(x - across(current.k)) >= room;
    const isLabelled = point === current || (isClear && x - lastLabelled >= room);
    if (isLabelled) lastLabelled = x;
    const label = `${point.label}: cost ${point.text}`;
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(point, true);
    };
    return svg(
      choose ? "g.point" : "g",
      choose
        ? {
            role: "button",
            tabindex: 0,
            "aria-label": label,
            "aria-pressed": String(point === current),
            "data-k": point.k,
            onclick: () => choose(point, false),
            onkeydown,
          }
        : {},
      svg("title", {}, label),
      svg("circle.target", { cx: x, cy: y, r: points.length > MOST_LARGE_POINTS ? 5 : 12 }),
      svg("circle.dot", { cx: x, cy: y, r: isLabelled ? 5 : 2.5 }),
      isLabelled && svg("text.value", { x: x + 5, y: y - 7 }, point.text),
      isLabelled && svg("text.tick", { x, y: axis + 13 }, String(point.k)),
    );
  });

  return svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": `Least cost against ${noun}` },
    svg("path.axis", { d: `M${PLOT.left - 10} ${axis} H${WIDTH - 6}` }),
    svg("path.steps", { d: `M${across(first.k)} ${down(first.cost)} ${steps.join(" ")}` }),
    svg(
      "text.tick",
      { x: WIDTH / 2, y: HEIGHT - 3 },
      `${noun} allowed${most === null ? "" : `, tried up to ${most}`}`,
    ),
    marks,
  );
}
