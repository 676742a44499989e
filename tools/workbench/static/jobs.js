// Runs the work that talks to the server one job at a time, so that no job meets a half-changed game.

import { clearNotice, notice, problemList } from "./notices.js";
import { failed } from "./rpc.js";

let last = Promise.resolve();
let waiting = 0;
let recover = async () => {};

/** What to do when the server has forgotten the game, as after a restart. */
export function onRestart(rebuild) {
  recover = rebuild;
}

async function attempt(work) {
  try {
    return await work();
  } catch (error) {
    if (error.kind !== "Gone") throw error;
    await recover();
    return work();
  }
}

/** Marks the page as busy until the returned function is called. */
export function busy() {
  document.body.setAttribute("aria-busy", ++waiting > 0);
  return () => document.body.setAttribute("aria-busy", --waiting > 0);
}

/** Queues work, and leaves its errors to the caller. */
export function queued(work) {
  const result = last.then(() => attempt(work));
  last = result.catch(() => {}).then(busy());
  return result;
}

/** Queues work, and shows its errors. */
export function job(work) {
  return queued(async () => {
    const result = await work();
    clearNotice("server");
    return result;
  }).catch((error) => {
    notice(error.kind === "Silent" ? "server" : "job", failed(error) ? problemList(error.diagnostics) : String(error));
    if (!failed(error)) throw error;
  });
}

/** A function that queues the work once calls to it have paused. Its `cancel` forgets a call still waiting. */
export function afterPause(milliseconds, work) {
  let timer, done, latest;
  const cancel = () => {
    clearTimeout(timer);
    done?.();
    done = null;
  };
  const start = (...given) => {
    cancel();
    done = busy();
    latest = given;
    timer = setTimeout(() => {
      // A later call makes this one needless, even if it is already in the queue.
      job(() => latest === given && work(...given));
      cancel();
    }, milliseconds);
  };
  return Object.assign(start, { cancel });
}
