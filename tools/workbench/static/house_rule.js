// Begins a house rule: a new overlay with one working rule, or a copy of a shipped one.

import { dialog } from "./dialog.js";
import { field, form, html } from "./dom.js";
import { exists, setDraft, textOf } from "./drafts.js";
import { job } from "./jobs.js";
import { goToPiece } from "./map_input.js";
import { call, ServerError } from "./rpc.js";
import { openFile, showSource } from "./rules_pane.js";
import { asked, settingUp, state } from "./state.js";
import { recompile } from "./table.js";
import { isShipped, stem } from "./words.js";

/** The ruleset to extend: the last whole one, or with none shipped, the player's own. */
function baseRuleset() {
  const { rulesets } = state.rules.description;
  return rulesets.findLast(({ file }) => isShipped(file) && !/^shipped:(house|examples)\//.test(file)) ?? rulesets[0];
}

/** An action that takes a piece to a hex, so that the first rule shows on the map at once. */
function stepAction() {
  const { reach, actions } = state.rules.description;
  const named = reach?.actions ?? Object.keys(actions);
  return named.find((name) => actions[name].parameters.some(({ type }) => type === "Hex")) ?? named[0];
}

function firstText(name, title, blank) {
  const header = `ruleset ${name} "${title.replace(/["\\]/g, "\\$&").replace(/[{}]/g, "$&$&")}" extends ${baseRuleset().name}\n`;
  if (blank) return header;
  return `${header}
# Change the number, or add a "when"
# before the colon. The map follows.
rule ${name} on ${stepAction()}:
    "Every step costs more"
    add 1
`;
}

/** The marks of a change show only on a piece's reach. */
export async function pickAMover() {
  if (state.piece || settingUp()) return;
  const mover = await job(async () => {
    const names = Object.keys(state.position.pieces);
    for (const piece of names.slice(0, 20)) {
      if ((await call("game.legal_orders", asked({ piece }))).orders.length) return piece;
    }
    return names[0];
  });
  if (mover !== undefined) await goToPiece(mover);
}

export async function askForHouseRule({ blank = false } = {}) {
  let begun;
  if (!blank) await pickAMover();
  await dialog("New house rule", ({ attempt }) => {
    const title = html("input", {
      value: "My house rule",
      required: true,
      autofocus: true,
      onfocus: () => title.select(),
    });
    const begin = async () => {
      const name = title.value
        .toLowerCase()
        .replace(/[^\p{L}\p{N}]+/gu, "_")
        .replace(/^_|_$/g, "")
        .replace(/^(?=\d|$)/, "rule_");
      const base = baseRuleset().file;
      const file = `${isShipped(base) ? "" : base.replace(/[^/]*$/, "")}${name}.rules`;
      const { names } = await call("rules.names", { rules: state.rules.rules });
      if (await exists(file))
        throw new ServerError({ message: `There is already a \`${file}\`. Choose another title.` });
      if (names.some((each) => each.name === name && ["keyword", "rule", "ruleset"].includes(each.kind))) {
        throw new ServerError({ message: `The name \`${name}\` is taken. Choose another title.` });
      }
      setDraft(file, firstText(name, title.value, blank));
      await recompile({ rulesets: [...state.table.rulesets, file] });
      await openFile((begun = file));
    };
    const note = html("p.hint", {}, `It lies over ${baseRuleset().name}, in a file of its own that you can share.`);
    return form(
      () => attempt(begin),
      field("Title", title),
      note,
      html("div.row.end", {}, html("button.main", {}, "Begin")),
    );
  });
  if (begun && !blank) await showSource(begun, 7, 10);
}

export function copyOfShipped(original) {
  return job(async () => {
    let name = `my_${stem(original)}`;
    for (let number = 2; await exists(`${name}.rules`); number++) name = `my_${stem(original)}_${number}`;
    const file = `${name}.rules`;
    setDraft(file, (await textOf(original)).replace(/^ruleset \w+/m, `ruleset ${name}`));
    const others = state.table.rulesets.filter((each) => each !== original && each !== stem(original));
    await recompile({ rulesets: [...others, file] });
    await openFile(file);
  });
}
