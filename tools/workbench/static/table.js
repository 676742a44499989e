// The table is the rules, the set-up and the orders in use. This module lays one out, and changes its rules.

import { button } from "./dom.js";
import { job } from "./jobs.js";
import { clearNotice, notice, problemList } from "./notices.js";
import { refresh } from "./position.js";
import { replay } from "./replay.js";
import { batch, call, isAnswer, ServerError, sure } from "./rpc.js";
import { changed, settingUp, state } from "./state.js";
import { keepFormer, keepTable } from "./storage.js";
import { isShipped } from "./words.js";

export const draftTexts = () => Object.fromEntries([...state.drafts].map(([file, draft]) => [file, draft.text]));

/** What `rules.load` needs for a table's rules, with the drafts as they stand. */
const recipeOf = ({ rulesets, options, save }) => ({ rulesets, options, texts: { ...save?.texts, ...draftTexts() } });

/** The player's own files as they were compiled, so that these rules can be had again whatever the disk holds. */
async function ownTexts({ rules, files }) {
  const own = files.filter((file) => !isShipped(file));
  const sources = await batch(own.map((file) => ["rules.source", { rules, file }]));
  return Object.fromEntries(own.map((file, at) => [file, sure(sources[at]).text]));
}

/** Nothing on the page changes unless all of it works. */
async function layOut(table, recipe, compiled = null) {
  const load = () => (table.save?.asSaved ? call("game.open", { text: table.save.text }) : call("rules.load", recipe));
  const rules = compiled ?? (await load());
  const { warnings, ...game } = await replay(table, rules.rules, settingUp() ? 0 : table.played);
  const texts = compiled ? recipe.texts : await ownTexts(rules);
  Object.assign(state, game, { rules, table: { ...table, compiled: { ...recipe, texts } } });
  keepTable();
  return warnings;
}

/** Sets the game up again under the rules on the map, as after a change to the set-up. */
export async function rebuild(changes = {}) {
  await layOut({ ...state.table, ...changes }, state.table.compiled, state.rules);
  state.before = null;
  await refresh();
}

/** Takes up a kept table. If its latest rules fail, the map shows the last that worked. */
export async function resume(table) {
  state.before = null;
  try {
    await layOut(table, recipeOf(table));
    state.problems = [];
  } catch (error) {
    if (!isAnswer(error) || !table.compiled) throw error;
    await layOut(table, table.compiled);
    state.problems = error.diagnostics;
  }
  changed("rules");
  await refresh();
}

/** Applies other rulesets or options, or with no `changes` the latest drafts. Throws if they do not work. */
export async function changeRules(changes = {}) {
  const { table, game } = state;
  const wanted = { ...table, ...changes, save: table.save && { ...table.save, asSaved: false } };
  await layOut(wanted, recipeOf(wanted));
  state.before ??= { game };
  state.problems = [];
  changed("rules");
  await refresh();
}

/** As `changeRules`, but the change stands even if it fails, since the editor is there to mend it. */
export async function recompile(changes = {}) {
  Object.assign(state.table, changes);
  keepTable();
  try {
    await changeRules();
  } catch (error) {
    if (!isAnswer(error)) throw error;
    state.problems = error.diagnostics;
    changed("rules");
  }
}

/** Puts another table in place of this one, which can be had back under Open if it was unsaved. */
export async function begin(given, mode = "play") {
  const seed = crypto.getRandomValues(new Uint32Array(1))[0];
  const table = { file: null, stamp: null, seed, steps: [], played: 0, realDice: false, options: {}, ...given };
  const [former, formerMode] = [state.table, state.view.mode];
  state.view.mode = mode;
  const warnings = await layOut(table, recipeOf(table)).catch((error) => {
    state.view.mode = formerMode;
    throw error;
  });
  if (former?.unsavedGame || former?.unsavedSetUp) keepFormer(former);
  Object.assign(state, { before: null, pointed: null, problems: [], opened: state.opened + 1 });
  Object.assign(state.view, { piece: null, side: "" });
  clearNotice("job");
  if (warnings.length) notice("job", problemList(warnings));
  changed("rules");
  await refresh();
}

/** A board without a scenario starts where pieces can move, if the rules name such a phase. */
const movingPhase = ({ phases }) => phases.find((phase) => phase.startsWith("move")) ?? phases[0];

export async function openScenario(file, { rulesets = [], options = {} } = {}) {
  const { scenario: written } = await call("scenario.read", { file });
  const named = [rulesets, written.rules, state.table?.rulesets].find((names) => names?.length);
  const wanted = { rulesets: named ?? [], options: { ...(rulesets.length ? {} : written.options), ...options } };
  if (!named) throw new ServerError({ message: `\`${file}\` names no rules. Add a \`rules:\` line, or give --rules.` });
  const { rules, description } = await call("rules.load", recipeOf(wanted));
  const { scenario: read, stamp } = await call("scenario.read", { file, rules });
  const { orders, ...scenario } = read;
  const isBoard = scenario.board.file === file;
  if (isBoard) scenario.game = { phase: movingPhase(description) };
  const steps = (orders ?? []).map((order) => ({ order, real: false }));
  await begin({ ...wanted, file, stamp: isBoard ? null : stamp, scenario, steps }, isBoard ? "setup" : "play");
}

/** Opens the scenario afresh if its file has changed on disk. If that would put work aside, it only offers to. */
export async function followFile() {
  const { file, stamp, unsavedGame, unsavedSetUp } = state.table;
  const [now] = stamp ? await batch([["file.read", { file }]]) : [];
  if (!now?.stamp || now.stamp === stamp) return clearNotice("file");
  const reopen = () => openScenario(file).then(() => clearNotice("file"));
  if (!unsavedGame && !unsavedSetUp) return reopen();
  notice("file", [`${file} has changed on disk. `, button("Open it afresh", () => job(reopen), { look: "link" })]);
}

export async function openSave(file) {
  const { rules, game, files, rulesets, options, stamp } = await call("game.open", { file });
  const texts = await ownTexts({ rules, files });
  const { text } = await call("game.save", { game });
  const { real_dice: realDice } = await call("game.position", { game, attributes: false });
  await begin({ file, savedAs: { file, stamp }, save: { text, texts, asSaved: true }, rulesets, options, realDice });
}

export async function openBlank(size, wanted) {
  const { description } = await call("rules.load", recipeOf(wanted));
  const scenario = { game: { phase: movingPhase(description) }, board: { size, hexes: {}, hexsides: {} }, pieces: {} };
  await begin({ ...wanted, scenario }, "setup");
}
