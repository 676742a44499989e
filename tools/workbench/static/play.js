// What a player does: pick, point, give orders, answer and take back.

import { announce } from "./dom.js";
import { afterPause, job } from "./jobs.js";
import { clearNotice, notice } from "./notices.js";
import { fetchPiece, fetchRuling, refresh } from "./position.js";
import { stepCall } from "./replay.js";
import { call } from "./rpc.js";
import { asked, changed, state } from "./state.js";
import { keepTable } from "./storage.js";
import { rebuild } from "./table.js";
import { counted } from "./words.js";

export function pick(name) {
  return job(async () => {
    state.view.piece = name;
    state.pointed = state.pointed?.hex ? { hex: state.pointed.hex } : null;
    await fetchPiece();
    changed("piece", "pointer");
    announce(
      state.piece ? `${name} picked. ${counted(state.piece.reach.size, "hex", "hexes")} in reach.` : "None picked.",
    );
    await fetchRuling();
  });
}

const fetchRulingSoon = afterPause(30, fetchRuling);

/** Asks for the ruling on `{hex, facing, pinned}` or on `{order}`. */
export function point(at) {
  state.pointed = at;
  changed("pointer");
  fetchRulingSoon();
}

function setPlayed(count, steps = state.table.steps) {
  Object.assign(state, { played: count, stopped: null, before: null });
  Object.assign(state.table, { steps, played: count, unsavedGame: true });
  keepTable();
  clearNotice("job");
}

/** The position of the last order among the steps played, or -1. */
const lastOrder = () => state.table.steps.slice(0, state.played).findLastIndex((step) => "order" in step);

/** A step that matches the next one waiting keeps those behind it. */
async function play(step, side = state.view.side) {
  const { steps } = state.table;
  const [method, params] = stepCall(state.game, step);
  const ruling = await call(method, side ? { ...params, side } : params);
  const follows = steps[state.played] && ["order", "answer"].every((key) => steps[state.played][key] === step[key]);
  setPlayed(state.played + 1, [
    ...steps.slice(0, state.played),
    step,
    ...(follows ? steps.slice(state.played + 1) : []),
  ]);
  announce([ruling.order, ...ruling.log, ruling.pending?.question ?? ""].join(". "));
  return ruling;
}

const ordered = (order) => ({ order, real: state.table.realDice });

export function give(order) {
  return job(async () => {
    await play(ordered(order));
    if (state.pointed?.order) state.pointed = null;
    await refresh();
  });
}

/** Plays a route, and stops where the dice or a hidden piece get in the way. */
export function moveTo(hex, facing) {
  return job(async () => {
    const { piece } = state.view;
    const { reachable, steps } = await call("game.route", asked({ piece, hex, facing }));
    if (!reachable) return;
    try {
      for (const { order, hex: expected } of steps) {
        const { pending, log } = await play(ordered(order));
        if (pending) break;
        if (log.length && order !== steps.at(-1).order) {
          notice("job", `${piece} stopped at ${expected}. ${log.join(" ")}`);
          break;
        }
      }
    } finally {
      state.pointed = { hex };
      await refresh();
    }
  });
}

export function answer(given) {
  return job(async () => {
    try {
      await play({ answer: given });
    } catch (error) {
      // The server withdraws an order whose answer leads to a refusal.
      if (error.kind === "Refused") await withdrawn();
      throw error;
    } finally {
      await refresh();
    }
  });
}

async function withdrawn() {
  if (lastOrder() >= 0) return setPlayed(lastOrder());
  // The order came with a saved game, so the game without it is the new starting point.
  state.table.save = { ...state.table.save, text: (await call("game.save", { game: state.game })).text };
  setPlayed(0, []);
}

export function undo() {
  return job(async () => {
    if (!state.position.can_undo) return;
    await call("game.undo", { game: state.game });
    await withdrawn();
    announce("Taken back.");
    await refresh();
  });
}

/** The order that was taken back, or that the scenario gives next. */
export const nextStep = () => state.table.steps.slice(state.played).find((step) => "order" in step);

export function redo() {
  return job(async () => {
    if (state.position.pending || !nextStep()) return;
    const steps = [...state.table.steps.slice(0, state.played)];
    state.table.steps = [...steps, ...state.table.steps.slice(state.table.steps.indexOf(nextStep()))];
    await play(ordered(nextStep().order), "");
    await refresh();
  });
}

export function useRealDice(realDice) {
  return job(async () => {
    state.game = (await call("game.copy", { game: state.game, real_dice: realDice })).game;
    state.table.realDice = realDice;
    keepTable();
    await refresh();
  });
}

export function seeAs(side) {
  return job(async () => {
    state.view.side = side;
    await refresh();
  });
}

/** Setting up shows the starting position; going back to play replays the orders. */
export function setMode(mode) {
  return job(async () => {
    state.view.mode = mode;
    await rebuild();
  });
}
