// The document: the map with its ends, and the two choices of rule. Every display on the page shares it,
// and it is kept in step with Python's, which other tabs share. io/documents.py reads it.

import { withCostsFor } from "./choices.js";
import { History } from "./history.js";
import { typeOf } from "./wire.js";

const RACE_MS = 300; // Another tab's edit that comes so soon after ours may not have had ours in it.

export class SharedDocument {
  present = null; // {map, choices}, which is never changed in place. See map.js and menu/__init__.py.
  menu = null;
  catalogue = null;
  history = null;
  problem = null; // Why the work is not being kept, if it is not.
  listeners = new Set(); // Each is called with a note, or with nothing, when any of those has changed.
  #lastSent = null;
  #editedAt = -Infinity;
  #unconfirmed = 0; // Edits that Python is not known to have had.
  #isCatchingUp = false;
  #isOutOfDate = false;

  constructor(client) {
    this.client = client;
    client.onEvent = (event) => {
      if (event === "document changed") this.#catchUp();
      if (!this.present) return;
      // A copy counts as another document, so every answer is asked for again.
      if (event === "rule changed") this.present = { ...this.present };
      if (event === "closed") this.problem = client.whyClosed;
      this.#notify();
    };
  }

  async begin() {
    this.#isCatchingUp = true;
    const { document, menu, past, ...catalogue } = await this.client.ask("begin");
    Object.assign(this, { present: document, menu, catalogue, history: new History(past) });
    this.client.mostBytes = catalogue.mostBytes;
    this.#caughtUp();
  }

  /** Questions about an edit that has already been overtaken would only add to Python's backlog. */
  get isBacklogged() {
    return this.#unconfirmed > 1;
  }

  get isAtRisk() {
    return this.#unconfirmed > 0 || Boolean(this.problem && this.#lastSent);
  }

  /** Edits with the same `gesture` are undone as one. */
  edit(changes, gesture = null) {
    const { map, choices } = { ...this.present, ...changes };
    const isNewStep = this.history.record(this.present, gesture);
    const fitted =
      map.kinds === this.present.map.kinds ? choices : choices.map((each) => withCostsFor(map, each));
    this.#change({ map, choices: fitted }, isNewStep ? 1 : 0);
  }

  undo() {
    if (this.history.canUndo) this.#change(this.history.undo(this.present), -1);
  }

  redo() {
    if (this.history.canRedo) this.#change(this.history.redo(this.present), 1);
  }

  /** The text of the saved file. It needs nothing from Python, which may be gone. */
  text() {
    const plain = (number) => (Number.isFinite(number) ? number : String(number));
    const file = { gridgraph: "explorer document", version: this.catalogue.version, ...this.present };
    return JSON.stringify(file, (_, value) =>
      ArrayBuffer.isView(value) ? { $array: typeOf(value), values: Array.from(value, plain) } : value,
    );
  }

  #change(document, steps) {
    this.present = document;
    this.#editedAt = performance.now();
    const refusal = this.client.tell("edit", { document: patched(document, this.#lastSent), steps });
    if (refusal) this.problem = refusal;
    this.#lastSent = refusal && !this.client.whyClosed ? null : document;
    if (!refusal && ++this.#unconfirmed === 1) this.#confirm();
    this.#notify();
  }

  #confirm() {
    const sent = this.#unconfirmed;
    this.client.request("confirm", {}, ({ answer, error }) => {
      const isNews = this.isBacklogged || this.problem !== (error ?? answer.problem);
      this.#unconfirmed -= sent;
      this.#editedAt = performance.now(); // A busy kernel takes an edit long after it was made.
      this.problem = error ?? answer.problem;
      if (this.#unconfirmed > 0) this.#confirm();
      if (isNews) this.#notify();
    });
  }

  /** Take another tab's document. Whichever version gives way stays in the history. */
  #catchUp() {
    this.#isOutOfDate = this.#isCatchingUp;
    if (this.#isCatchingUp) return;
    this.#isCatchingUp = true;
    const lastSent = this.#lastSent;
    const wasEditing = performance.now() - this.#editedAt < RACE_MS;
    this.client.request("catch up", {}, ({ answer }) => {
      if (!answer) return;
      const { document, menu } = answer;
      const hasEdited = this.#lastSent !== lastSent;
      const { shape } = this.present.map;
      if (String(shape) === String(document.map.shape)) document.map.shape = shape; // It is the same map.
      this.history.record(hasEdited ? document : this.present, hasEdited ? null : "another tab");
      Object.assign(this, { menu, present: hasEdited ? this.present : document });
      const isRace = hasEdited || wasEditing;
      this.#notify(isRace && "Another tab was edited at the same time. Undo brings back the other version.");
      this.#caughtUp();
    });
  }

  #caughtUp() {
    this.#isCatchingUp = false;
    if (this.#isOutOfDate) this.#catchUp();
  }

  #notify(note) {
    for (const listener of this.listeners) listener(note);
  }
}

/** A value with each array cut down to the stretch that differs from the old one's. session.py undoes it. */
function patched(value, old) {
  if (value?.constructor === Object) {
    return Object.fromEntries(
      Object.entries(value).map(([name, part]) => [name, patched(part, old?.[name])]),
    );
  }
  const isAlike =
    ArrayBuffer.isView(value) && value.constructor === old?.constructor && value.length === old.length;
  if (!isAlike) return value;
  let [first, end] = [0, value === old ? 0 : value.length];
  while (first < end && Object.is(value[first], old[first])) first++;
  while (first < end && Object.is(value[end - 1], old[end - 1])) end--;
  return { $patch: [first, value.subarray(first, end)] };
}
