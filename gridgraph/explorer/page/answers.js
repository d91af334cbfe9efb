// The answers about the present document. Those about an earlier one are dropped, so none can be stale.

const keyOf = ([ask, options = {}]) => JSON.stringify([ask, options]);

export class Answers {
  #client;
  #onReply;
  #replies = new Map();
  #asked = new Map();

  constructor(client, onReply) {
    this.#client = client;
    this.#onReply = onReply;
  }

  /** The answer to a question, which is [name, options], or undefined if there is none yet. */
  to(question) {
    return question ? this.#replies.get(keyOf(question))?.answer : undefined;
  }

  errorOf(question) {
    return question ? this.#replies.get(keyOf(question))?.error : undefined;
  }

  has(question) {
    return this.#replies.has(keyOf(question));
  }

  /** Each queue is asked one question at a time, in order. Whatever is in no queue is stopped or dropped. */
  want(queues) {
    this.#keepOnly(new Set(queues.flat().map(keyOf)));
    for (const queue of queues) {
      const next = queue.find((question) => !this.has(question));
      if (next && !this.#asked.has(keyOf(next))) this.#ask(next);
    }
  }

  #ask(question) {
    const key = keyOf(question);
    const id = this.#client.request(question[0], question[1], (reply) => {
      this.#asked.delete(key);
      this.#replies.set(key, reply);
      this.#onReply();
    });
    this.#asked.set(key, id);
  }

  #keepOnly(keys) {
    for (const key of this.#replies.keys()) {
      if (!keys.has(key)) this.#replies.delete(key);
    }
    for (const [key, id] of this.#asked) {
      if (keys.has(key)) continue;
      this.#client.stop(id);
      this.#asked.delete(key);
    }
  }
}
