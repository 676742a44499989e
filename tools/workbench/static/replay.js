// Turns a table into a game on the server: set it up, then play its steps again with the same dice.
// A step is `{order, real}` or `{answer}`, where `real` tells whether the players rolled the dice.

import { batch, call, failed } from "./rpc.js";

async function setUp(table, rules) {
  if (table.scenario) return call("game.new", { rules, scenario: table.scenario, seed: table.seed });
  const opened = await call("game.open", { text: table.save.text });
  return table.save.asSaved ? opened : call("game.with_rules", { game: opened.game, rules });
}

export const stepCall = (game, step) =>
  "order" in step ? ["game.apply", { game, order: step.order }] : ["game.answer", { game, answer: step.answer }];

/** Plays on a copy. Returns that, or the position of the first step that failed and its error. */
async function playOn(start, steps) {
  let game = start;
  for (let from = 0; from < steps.length;) {
    const real = steps[from].real;
    const change = steps.findIndex((step, at) => at > from && "order" in step && step.real !== real);
    const run = steps.slice(from, change < 0 ? undefined : change);
    ({ game } = await call("game.copy", { game, real_dice: real }));
    const results = await batch(run.map((step) => stepCall(game, step)));
    const at = results.findIndex(failed);
    if (at >= 0) return { at: from + at, error: results[at] };
    from += run.length;
  }
  return { game };
}

/** Steps that these rules refuse are left unplayed, never dropped: other rules may allow them again. */
export async function replay(table, rules, count) {
  const { game: start, warnings = [] } = await setUp(table, rules);
  const whole = await playOn(start, table.steps.slice(0, count));
  const played = whole.at ?? count;
  const reached = whole.game ?? (await playOn(start, table.steps.slice(0, played))).game;
  const { game } = await call("game.copy", { game: reached, real_dice: table.realDice });
  return { game, played, stopped: whole.error ?? null, warnings };
}
