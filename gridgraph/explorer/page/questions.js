// What the page can ask Python. A question is [name, options], or null if there is nothing to ask.

const STEPS_ON_A_PAGE = 200; // As in answers/route.py.

export const SIDES = [0, 1];
export const routeOf = (side) => ["route", { side }];
export const sizeOf = (side) => ["size", { side }];
export const approachesOf = (side) => ["approaches", { side }];

export const ROUTE = routeOf(0);
export const CURVE = ["curve"];
export const SEARCH = ["search"];
export const SAVINGS = ["savings"];
export const TIES = ["ties"];
export const MACHINE = ["machine"];
export const EXAMINATION = ["examination"];

export const agreementOf = (state) => ["agreement", { insist: state.insists }];
export const layersOf = (state) => ["layers", { page: state.page }];
export const sketchOf = ({ tool, sketch }) =>
  tool === "sketch" && sketch.length ? ["follow", { cells: sketch }] : null;
export const stepsOf = ({ step }) =>
  step === null ? null : ["steps", { page: Math.floor(step / STEPS_ON_A_PAGE) }];

/** The move, the state, the cost so far and the marks, if the route is being followed. */
export function stepOnShow({ state, answers }) {
  const found = answers.to(stepsOf(state));
  return found?.steps[state.step - found.first];
}

/** The cell that the panel describes, if any, and the question about it. */
export const inspectedCell = (state) => state.pinned ?? state.cursor?.cell ?? null;
export const inspectionOf = (state) =>
  inspectedCell(state) === null
    ? null
    : ["inspect", { cell: inspectedCell(state), side: state.cursor?.side ?? 0 }];
