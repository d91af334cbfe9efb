// Errors and notes over the top of the picture, and what Python is doing when an answer is slow.

import { button, fill, h, onChange } from "../dom.js";
import { forPicture } from "../queues.js";

const SLOW_MS = 1500;

export function messagePanel(app) {
  const element = h("div.messages");
  const whereabouts = watchWhereabouts(app);

  const box = (text, isError, ...buttons) =>
    text && h(isError ? "div.message.error" : "div.message", { role: "alert" }, h("p", {}, text), buttons);
  const show = onChange((problem, error, waiting, message) => {
    const dismiss = button("×", () => app.say(null), { "aria-label": "Dismiss", class: "dismiss" });
    const action = message?.action && button(message.action.label, message.action.run);
    const standing = [...new Set([problem, error])].filter((text) => text !== message?.text);
    fill(
      element,
      standing.map((text) => box(text, true)),
      box(waiting, false),
      message && box(message.text, message.isError, action, dismiss),
    );
  });

  function draw(state) {
    const questions = forPicture(state);
    const error = questions.map((question) => app.answers.errorOf(question)).find(Boolean);
    const isWaiting = !questions.every((question) => app.answers.has(question));
    show(app.shared.problem, error, whereabouts(isWaiting), state.message);
  }
  return { element, draw };
}

/** A function that is told whether the picture is waiting, and gives what to say of that, if anything. */
function watchWhereabouts(app) {
  let timer = null; // Only a draw sets it, so a display that is closed stops asking.
  let isWaiting = false;
  let isAsking = false;
  let text = null;

  function report(words) {
    text = isWaiting ? words : null;
    app.set({});
  }

  function look() {
    timer = null;
    if (isAsking)
      return report("Python is not answering: a cell may be running. “Save problem” still works.");
    isAsking = true;
    app.client.request("running", {}, ({ answer }) => {
      isAsking = false;
      report(answer?.line ? `Your rule is still running, now at ${answer.line}` : null);
    });
    app.set({});
  }

  return (isWaitingNow) => {
    isWaiting = isWaitingNow;
    if (isWaiting) timer ??= setTimeout(look, SLOW_MS);
    else {
      clearTimeout(timer);
      [timer, text] = [null, null];
    }
    return text;
  };
}
