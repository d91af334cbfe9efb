// The order in which to ask Python: the route first, then the view on show, then the rest.

import { agreementOf, CURVE, inspectionOf, ROUTE, TIES } from "./questions.js";
import { VIEWS } from "./stage/views.js";

const SMALL_MAP = 2500; // Up to so many cells, every answer but the engines' agreement comes at once.

/** Those without which the picture is not complete. */
export function forPicture(state) {
  return [ROUTE, ...VIEWS[state.view].questions(state).filter(Boolean)];
}

/** Those that are asked at once. The others wait for a pause in the editing, so as not to slow it. */
export function urgentQueues(state) {
  if (state.map.cells.length > SMALL_MAP) return [forPicture(state)];
  return [[...forPicture(state), CURVE], [...forPicture(state), TIES], forCursor(state)];
}

/** What is timed comes last, when it has the processor to itself. */
export function allQueues(state) {
  const { slowQuestions = [], timedQuestions = [] } = VIEWS[state.view];
  const usual = [...forPicture(state), CURVE, agreementOf(state)];
  return [
    [...usual, ...slowQuestions],
    [...forPicture(state), TIES, ...usual, ...timedQuestions],
    forCursor(state),
  ];
}

function forCursor(state) {
  return inspectionOf(state) ? [ROUTE, inspectionOf(state)] : [];
}
