// A state machine as SVG. answers/design.py lays it out. Its styles are inline, so that it can be saved.

import { svg } from "../dom.js";

const LINE_HEIGHT = 1.2;
const MOST_SCALE = 0.115; // Ems for each point. The diagram shrinks to fit, down to the next.
const LEAST_SCALE = 0.062;

export function machineDiagram(machine, theme) {
  const [[left, top], [right, bottom]] = machine.corners;
  const [width, height] = [right - left, bottom - top];
  const labels = [...new Set(machine.arrows.map((arrow) => arrow.label))];
  return svg(
    "svg",
    {
      viewBox: `${left} ${top} ${width} ${height}`,
      role: "img",
      "aria-label": `The state machine. ${machine.boxes.map((box) => box.title).join(". ")}`,
      "font-family": "Inter, system-ui, sans-serif",
      "text-anchor": "middle",
      style: {
        maxWidth: `${MOST_SCALE * width}em`,
        minWidth: `${LEAST_SCALE * width}em`,
        background: theme.paper,
      },
    },
    machine.wedges.map((points) =>
      svg("polygon", { points: String(points), fill: theme.start, opacity: 0.22 }),
    ),
    machine.arrows.map((arrow) => {
      const color = theme.states[labels.indexOf(arrow.label) % theme.states.length];
      return arrowOf(arrow, color, machine.labelSize, theme);
    }),
    machine.boxes.map((box) => boxOf(box, machine, theme)),
  );
}

/** Only what is in this diagram. */
export function machineKey({ boxes, wedges }) {
  const some = (name) => boxes.some((box) => box[name]);
  return [
    "A green disc marks a start, and a yellow square a state in which a route may end.",
    boxes.some((box) => box.notes.includes("↻")) && "↻ is a move that keeps the state.",
    wedges.length > 0 && "The wide end of a wedge is proved to be at least as good as its point.",
    some("isClass") && "States that share a box behave alike.",
    some("leadsOff") && "A dashed box leads to states that are not drawn.",
  ]
    .filter(Boolean)
    .join(" ");
}

function boxOf(box, { titleSize, labelSize }, theme) {
  const [[x, y], [width, height]] = [box.centre, box.size];
  const [left, top] = [x - width / 2, y - height / 2];
  const divider = y + box.divider;
  const titleHeight = box.title.split("\n").length * LINE_HEIGHT * titleSize;
  const outline = { stroke: theme.ink, "stroke-width": 0.8 };
  return [
    svg("rect", {
      x: left,
      y: top,
      width,
      height,
      rx: 5,
      fill: box.isClass ? theme.work[0] : theme.ground,
      stroke: box.isAccepting ? theme.ink : theme.frame,
      "stroke-dasharray": box.leadsOff && "4 3",
    }),
    lines(box.title, x, divider - titleHeight, titleSize, { fill: theme.ink, "font-weight": 600 }),
    lines(box.notes, x, divider + 1, labelSize, { fill: theme.faint }),
    box.isStart && svg("circle", { cx: left, cy: top, r: 5, fill: theme.start, ...outline }),
    box.isAccepting &&
      svg("rect", { x: left + width - 4.5, y: top - 4.5, width: 9, height: 9, fill: theme.goal, ...outline }),
  ];
}

function arrowOf({ points, label, labelAt: [x, y], isTwoWay }, color, size, theme) {
  const height = label.split("\n").length * LINE_HEIGHT * size;
  const halo = {
    stroke: theme.paper,
    "stroke-width": 4,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  };
  return [
    svg("polyline", { points: String(points), fill: "none", stroke: color, "stroke-width": 1.2 }),
    headOf(points.at(-2), points.at(-1), color),
    isTwoWay && headOf(points[1], points[0], color),
    lines(label, x, y - height / 2, size, { fill: color, ...halo }),
  ];
}

function headOf([fromX, fromY], [x, y], fill) {
  const degrees = (180 / Math.PI) * Math.atan2(y - fromY, x - fromX);
  return svg("path", {
    d: "M1 0 L-7 3 L-7 -3 Z",
    fill,
    transform: `translate(${x} ${y}) rotate(${degrees})`,
  });
}

const lines = (text, x, top, size, style) =>
  text
    .split("\n")
    .map((line, at) =>
      svg("text", { x, y: top + (at + 0.8) * LINE_HEIGHT * size, "font-size": size, ...style }, line),
    );
