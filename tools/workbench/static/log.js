// The orders so far, newest first, and the question that the game is waiting on.

import { button, byId, field, fill, folded, form, html } from "./dom.js";
import { clearNotice, notice, problemList } from "./notices.js";
import { answer, nextStep, redo, seeAs, undo, useRealDice } from "./play.js";
import { on, settingUp, state } from "./state.js";
import { rollList, termList } from "./terms.js";
import { counted, figure } from "./words.js";

const MOST_SHOWN = 200;
let lastQuestion = null;

function entry(ruling, number) {
  const line = html(
    "span.step",
    {},
    html("span", {}, ruling.order || "Something unseen"),
    ruling.cost ? html("span", {}, figure(ruling.cost)) : null,
  );
  return html(
    "li",
    {},
    ruling.terms.length ? folded(`entry ${number}`, line, termList(ruling.terms)) : line,
    rollList(ruling.rolls),
    ruling.log.map((said) => html("p.said", {}, said)),
  );
}

function drawLog() {
  const { log, table, position, view } = state;
  const dice = html("input", {
    type: "checkbox",
    checked: table.realDice,
    "data-key": "dice",
    onchange: () => useRealDice(dice.checked),
  });
  // The orders to come may be the other side's secret.
  const coming = !position.pending && !view.side && nextStep();
  fill(
    byId("log"),
    html("div.heading", {}, html("h2", {}, "Log"), html("label.check", {}, dice, "Real dice")),
    html(
      "ol",
      { tabindex: 0, "aria-label": "Orders so far", "data-key": "orders" },
      coming &&
        html("li.hint", {}, "Next on the list: ", button(coming.order, redo, { look: "link", "data-key": "coming" })),
      log
        .slice(-MOST_SHOWN)
        .map((ruling, at, shown) => entry(ruling, log.length - shown.length + at))
        .reverse(),
      log.length > MOST_SHOWN && html("li.hint", {}, `And ${counted(log.length - MOST_SHOWN, "earlier order")}.`),
      !log.length && !coming && html("li.hint", {}, "No orders yet."),
    ),
  );
}

function drawStop() {
  if (!state.stopped || settingUp()) return clearNotice("stopped");
  const { order = "the answer given" } = state.table.steps[state.played];
  notice("stopped", [
    html("p", {}, html("strong", {}, `The game now stops before “${order}”.`)),
    problemList(state.stopped.diagnostics),
    html("p.hint", {}, "The orders from there on come back with the old rules, unless you play on from here."),
  ]);
}

function answers({ choices, dice, faces, side }) {
  if (choices.length)
    return html(
      "div.row",
      {},
      choices.map((choice) => button(choice, () => answer(choice), { look: "main" })),
    );
  if (!dice) return button(`Hand over to ${side}`, () => seeAs(side), { look: "main" });
  const inputs = Array.from({ length: dice }, () =>
    html("input.short", { type: "number", min: 1, max: faces, required: true }),
  );
  const fields = inputs.map((input, at) => field(`Die ${at + 1}`, input));
  const submit = () => answer(inputs.map((input) => Number(input.value)));
  return form(submit, html("div.row", {}, fields, html("button.main", {}, "Use these dice")));
}

function drawPrompt() {
  const { pending } = state.position;
  const question = pending && JSON.stringify(pending);
  if (question === lastQuestion) return;
  lastQuestion = question;
  fill(
    byId("prompt"),
    pending && [
      html("p.hint", {}, `${pending.order}: a question for ${pending.side}`),
      rollList(pending.rolls),
      pending.log.map((said) => html("p.said", {}, said)),
      html("h2", {}, pending.question),
      answers(pending),
      button("Take the order back", undo, { look: "link" }),
    ],
  );
  if (!byId("rules-pane").contains(document.activeElement)) byId("prompt").querySelector("input, button")?.focus();
}

on("game", drawLog);
on("game", drawStop);
on("game", drawPrompt);
