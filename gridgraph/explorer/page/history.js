// Undo and redo, of whole documents.

const MOST_STEPS = 500;
const MOST_BYTES = 200e6; // In all the maps that are kept.

export class History {
  #past;
  #future = [];
  #gesture = null;

  constructor(past) {
    this.#past = past;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Remember the document before an edit, unless that carries on the last gesture. Say whether it did. */
  record(document, gesture) {
    const isNewStep = gesture === null || gesture !== this.#gesture;
    this.#gesture = gesture;
    this.#future = [];
    if (!isNewStep) return false;
    this.#past.push(document);
    while (this.#past.length > MOST_STEPS || (this.#past.length > 1 && this.#bytes() > MOST_BYTES))
      this.#past.shift();
    return true;
  }

  undo(document) {
    return this.#move(document, this.#past, this.#future);
  }

  redo(document) {
    return this.#move(document, this.#future, this.#past);
  }

  #move(document, from, to) {
    this.#gesture = null;
    to.push(document);
    return from.pop();
  }

  /** Steps share the arrays that they did not change. */
  #bytes() {
    const arrays = new Set(this.#past.flatMap(({ map }) => [map.cells, ...Object.values(map.numbers)]));
    return [...arrays].reduce((sum, array) => sum + array.byteLength, 0);
  }
}
