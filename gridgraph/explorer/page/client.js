// Requests to Python, and their replies. session.py is the other end.

import { pack, unpack } from "./wire.js";

const PIECE_BYTES = 4 * 2 ** 20; // With its wrapping, this is within wire.py's limit.

export class Client {
  mostBytes = Infinity;
  onEvent = () => {};
  whyClosed = null;
  #send;
  #waiting = new Map();
  #lastId = 0;

  constructor(send) {
    this.#send = send;
  }

  get isWaiting() {
    return this.#waiting.size > 0;
  }

  /** Ask, and later call `onReply` with {answer} or {error}. The result is an id for `stop`. */
  request(ask, options, onReply) {
    const id = ++this.#lastId;
    this.#waiting.set(id, onReply);
    const error = this.tell(ask, { id, ...options });
    if (error) queueMicrotask(() => this.#settle({ id, error }));
    return id;
  }

  /** The same as a promise of the answer. */
  ask(ask, options = {}) {
    return new Promise((resolve, reject) => {
      this.request(ask, options, ({ answer, error }) => (error ? reject(new Error(error)) : resolve(answer)));
    });
  }

  /** Send a request that needs no reply. The result is why it cannot be sent, if it cannot. */
  tell(ask, options) {
    if (this.whyClosed) return this.whyClosed;
    const bytes = pack({ ask, ...options });
    if (bytes.length > this.mostBytes) return this.refusalOf(bytes.length);
    if (bytes.length <= PIECE_BYTES) return void this.#send(bytes);
    for (let first = 0; first < bytes.length; first += PIECE_BYTES) {
      const content = bytes.subarray(first, first + PIECE_BYTES);
      this.#send(pack({ ask: "piece", content, is_last: first + PIECE_BYTES >= bytes.length }));
    }
  }

  /** Why so many bytes cannot be sent, if they cannot. */
  refusalOf(size) {
    if (size <= this.mostBytes) return null;
    const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;
    return `${megabytes(size)} is past the page's limit of ${megabytes(this.mostBytes)}; crop the map`;
  }

  /** No reply to this request is passed on from now on, even one that is on its way. */
  stop(id) {
    if (this.#waiting.delete(id)) this.tell("stop", { job: id });
  }

  receive(bytes) {
    const message = unpack(bytes);
    if (message.event) this.onEvent(message.event);
    else this.#settle(message);
  }

  close(reason) {
    this.whyClosed = reason;
    for (const id of [...this.#waiting.keys()]) this.#settle({ id, error: reason });
    this.onEvent("closed");
  }

  #settle(reply) {
    const onReply = this.#waiting.get(reply.id);
    this.#waiting.delete(reply.id);
    onReply?.(reply);
  }
}
