// The keyboard, and pasting or dropping a map.

import { kOf, withK } from "./choices.js";
import { clamp } from "./dom.js";
import { endCells } from "./ends.js";
import { cellAt, colsOf, levelsOf, painted, placeOf, rowsOf } from "./map.js";
import { stepBy, togglePlaying } from "./panels/player.js";
import { saveProblem } from "./saving.js";
import { VIEWS } from "./stage/views.js";
import { chooseTool, extendSketch, placeEnd, shortenSketch, togglePin, useTool } from "./tools.js";

/** For the help. */
export const KEYS = [
  ["M", "Go to the map"],
  ["Arrows", "Move the cursor on the map. With Shift, paint or draw on the way"],
  ["Space", "Use the brush or the tool at the cursor"],
  ["S  G", "Put the start or the goal at the cursor"],
  ["I", "Pin the cell at the cursor, or unpin it"],
  ["R  Backspace", "Draw a route of your own, or take back its last move"],
  ["Esc", "Go back to painting, and to the whole route"],
  ["[  ]", "Lower or raise k"],
  ["1 to 6", "Choose a view"],
  ["P  ,  .", "Play the route or the search, or step it back or on"],
  ["+  −  0", "Zoom in or out, or fit the map"],
  ["PgUp  PgDn", "Go to another level of a 3-D map"],
  ["Ctrl+Z", "Undo. With Shift, redo"],
  ["Ctrl+S", "Save the problem"],
  ["Ctrl+V", "Paste a map"],
];

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const isInText = (event) => event.target.closest?.("dialog, textarea, input[type=text]");

/** Does the focused control need this key? A number's field needs only what a number is made of. */
const isTyping = (event) =>
  isInText(event) || (event.target.type === "number" && /^([\d.,+\-e]|Backspace)$/.test(event.key));

export function listenToKeys(app, signal) {
  const target = app.ownsWindow ? document : app.element;
  target.addEventListener("keydown", (event) => {
    if (!app.ownsWindow) event.stopPropagation(); // A notebook has its own uses for most keys.
    const isSave = (event.ctrlKey || event.metaKey) && event.key === "s";
    const action = isSave ? () => saveProblem(app) : !isTyping(event) && actionFor(app, event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  // Firefox sends a paste to the window's body, and not to a canvas in a shadow root.
  const paste = (event) => {
    const focused = app.element.querySelector(":focus");
    const content = event.clipboardData.files[0] ?? event.clipboardData.getData("text");
    const isForMap = focused
      ? !focused.closest("dialog, input:is([type=text], [type=number])")
      : app.ownsWindow;
    if (content && isForMap) app.openDialog.openAtOnce(content);
  };
  document.addEventListener("paste", paste, { signal, capture: true });
  target.addEventListener("dragover", (event) => event.preventDefault());
  target.addEventListener("drop", (event) => {
    if (event.dataTransfer.files.length === 0) return;
    event.preventDefault();
    app.openDialog.openAtOnce(event.dataTransfer.files[0]);
  });
}

function actionFor(app, event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Some layouts need AltGr for a bracket, and that counts as Ctrl and Alt together.
  if ((event.ctrlKey && !event.altKey) || event.metaKey) {
    return { z: () => (event.shiftKey ? app.shared.redo() : app.shared.undo()), y: () => app.shared.redo() }[
      key
    ];
  }
  const view = Object.keys(VIEWS)[Number(key) - 1];
  if (view) return () => app.set({ view });
  const isOnMap = event.target === app.stage.canvas;
  if (isOnMap && ARROWS[key] && !event.altKey) return () => moveCursor(app, ARROWS[key], event.shiftKey);
  const atCursor = (act) => () => app.state.cursor && act(app.state.cursor.cell);
  if (isOnMap && (key === " " || key === "Enter")) return atCursor((cell) => useTool(app, cell));
  return {
    m: () => app.stage.canvas.focus(),
    s: atCursor((cell) => placeEnd(app, "starts", cell)),
    g: atCursor((cell) => placeEnd(app, "goals", cell)),
    i: atCursor((cell) => togglePin(app, cell)),
    r: () => chooseTool(app, "sketch"),
    Backspace: app.state.tool === "sketch" && (() => shortenSketch(app)),
    Escape: () => app.set({ tool: "paint", step: null, isPlaying: false, message: null }),
    "[": () => changeK(app, -1),
    "]": () => changeK(app, 1),
    p: () => togglePlaying(app),
    ",": () => stepBy(app, -1),
    ".": () => stepBy(app, 1),
    "+": () => app.stage.zoomBy(1.5),
    "=": () => app.stage.zoomBy(1.5),
    "-": () => app.stage.zoomBy(1 / 1.5),
    0: () => app.stage.zoomBy(0),
    PageUp: isOnMap && (() => changeLevel(app, -1)),
    PageDown: isOnMap && (() => changeLevel(app, 1)),
  }[key];
}

function moveCursor(app, [down, across], leavesTrail) {
  const { map, level, cursor, brush, tool, sketch } = app.state;
  const tip = tool === "sketch" && leavesTrail ? sketch.at(-1) : undefined;
  const { row, col } = placeOf(map, tip ?? cursor?.cell ?? endCells(map, "starts")[0] ?? 0);
  const cell = cellAt(
    map,
    level,
    clamp(row + down, 0, rowsOf(map) - 1),
    clamp(col + across, 0, colsOf(map) - 1),
  );
  if (leavesTrail && tool === "sketch") extendSketch(app, [cell]);
  else if (leavesTrail) app.edit({ map: painted(map, [cell], { isOn: true, ...brush }) });
  app.set({ cursor: { ...(cursor ?? app.stage.cursorOn(0, cell)), cell } });
  app.stage.reveal(cell);
}

function changeK(app, by) {
  const [choice] = app.state.choices;
  const k = kOf(choice);
  if (k === undefined && app.menu[choice.name].enters_walls) return;
  app.choose(0, withK(choice, Math.max(0, (k ?? 0) + by)));
}

function changeLevel(app, by) {
  app.set({ level: clamp(app.state.level + by, 0, levelsOf(app.state.map) - 1), cursor: null });
}
