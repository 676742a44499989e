// Saves the rules, the scenario and the game, each to a file in the server's folder.

import { dialog } from "./dialog.js";
import { button, field, form, html } from "./dom.js";
import { saveDraft } from "./drafts.js";
import { job } from "./jobs.js";
import { notice, problemList } from "./notices.js";
import { replay } from "./replay.js";
import { call } from "./rpc.js";
import { changed, state } from "./state.js";
import { keepTable } from "./storage.js";
import { isShipped, stem } from "./words.js";

const saved = (files) => notice("job", `Saved ${files.join(", ")}.`, { good: true });

/** Only the file that has met a conflict is forced. */
async function writeDrafts(files, forced) {
  for (const file of files)
    await saveDraft(file, file === forced).catch((error) => Promise.reject(Object.assign(error, { file })));
}

export function saveRules(forced) {
  return job(async () => {
    const files = [...state.drafts.keys()];
    try {
      await writeDrafts(files, forced);
      if (files.length) saved(files);
    } catch (error) {
      if (error.kind !== "Conflict") throw error;
      notice("job", [problemList(error.diagnostics), button("Replace it", () => saveRules(error.file))]);
    }
  });
}

const stampFor = (file, known) => (known?.file === file && known.stamp ? { stamp: known.stamp } : {});

/** Steps in the notation of orders, with each answer written into its order. */
function ordersOf(steps) {
  const orders = [];
  for (const { order, answer } of steps) {
    const name = Array.isArray(answer) ? "rolls" : "choose";
    const given = new RegExp(` ${name}=\\S+`, "i");
    if (order !== undefined) orders.push(order);
    else if (given.test(orders.at(-1))) orders.push(orders.pop().replace(given, (earlier) => `${earlier},${answer}`));
    else orders.push(`${orders.pop()} ${name}=${answer}`);
  }
  return orders;
}

/** The orders played become the scenario's list. Its rule files must be on disk too, or it would not open. */
async function writeScenario(file, forced) {
  const { table } = state;
  await writeDrafts(
    [...state.drafts.keys()].filter((each) => state.rules.files.includes(each)),
    forced,
  );
  const orders = ordersOf(table.steps);
  const scenario = { ...table.scenario, rules: table.compiled.rulesets, options: table.compiled.options, orders };
  const written = await call("scenario.write", {
    file,
    scenario,
    rules: state.rules.rules,
    force: forced === file,
    ...stampFor(file, table.writtenAs),
  });
  Object.assign(state.table, written, { writtenAs: written, unsavedSetUp: false });
}

async function writeGame(file, forced) {
  // While setting up, the game on the map is only the starting position.
  const { game } = await replay(state.table, state.rules.rules, state.table.played);
  const savedAs = await call("game.save", {
    game,
    file,
    force: forced === file,
    ...stampFor(file, state.table.savedAs),
  });
  Object.assign(state.table, { savedAs, unsavedGame: false });
}

export function showSaveDialog() {
  if (!state.table) return;
  const { file, stamp, scenario, savedAs } = state.table;
  const name = file ? stem(file) : "scenario";
  return dialog("Save", ({ attempt, close }) => {
    const part = (title, about, suggested, ending, write) => {
      const input = html("input", { value: suggested, required: true, spellcheck: "false" });
      const save = (forced) => {
        const target = /\.(ya?ml|json)$/i.test(input.value) ? input.value.trim() : input.value.trim() + ending;
        const remedy = (error) => error.kind === "Conflict" && button("Replace it", () => save(error.file ?? target));
        const work = async () => {
          await write(target, forced);
          keepTable();
          changed("drafts");
          saved([target]);
        };
        attempt(work, { remedy });
      };
      const row = html(
        "div.row",
        {},
        field(`${title} file`, input),
        html("button", {}, `Save the ${title.toLowerCase()}`),
      );
      return [html("h3", {}, title), html("p.hint", {}, about), form(() => save(), row)];
    };
    const drafts = [...state.drafts.keys()];
    const ownFile = stamp && !isShipped(file) ? file : `${name}.yaml`;
    return [
      html("h3", {}, "Rules"),
      html("p.hint", {}, drafts.length ? `Unsaved: ${drafts.join(", ")}` : "No rule file has unsaved changes."),
      drafts.length > 0 && button("Save the rules", () => saveRules().then(close)),
      scenario &&
        part(
          "Scenario",
          "The board, the set-up, the choice of rules and the list of orders. A file that it replaces loses its comments.",
          ownFile,
          ".yaml",
          writeScenario,
        ),
      part(
        "Game",
        "The position, the dice and a copy of the rules, to go on with later.",
        savedAs?.file ?? `${name}-game.json`,
        ".json",
        writeGame,
      ),
    ];
  });
}
