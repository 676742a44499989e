// Above the map: the turn, the orders that belong to no piece, and whose view this is.

import { button, byId, fill, html, picture, select } from "./dom.js";
import { give, nextStep, redo, seeAs, setMode, undo } from "./play.js";
import { canUndoSetUp, undoSetUp } from "./setup.js";
import { toolHint } from "./setup_panel.js";
import { on, settingUp, state } from "./state.js";
import { spaced } from "./words.js";

function playBar() {
  const { turn, phase, side, sides, pending, can_undo: canUndo } = state.position;
  const views = [["", "Referee's view"], ...Object.keys(sides).map((name) => [name, `View of ${name}`])];
  const onchange = ({ target }) => seeAs(target.value);
  return [
    html(
      "span.turn",
      {},
      html("span.hint", {}, `Turn ${turn}`),
      state.rules.description.each_side && side in sides && [picture(state.drawing.pieces.sides[side]), side],
      html("strong", {}, spaced(phase)),
    ),
    button("Next phase", () => give("next"), { disabled: Boolean(pending) }),
    button("Undo", undo, { disabled: !canUndo }),
    button("Redo", redo, { disabled: Boolean(pending) || !nextStep() }),
    html("span.gap"),
    select(views, { value: state.view.side, "aria-label": "View", "data-key": "view", onchange }),
  ];
}

const setUpBar = () => [
  html("span.turn", {}, html("strong", {}, "Set-up")),
  button("Undo", undoSetUp, { disabled: !canUndoSetUp() }),
  html("span.hint", {}, toolHint()),
];

function draw() {
  fill(byId("turn-bar"), settingUp() ? setUpBar() : playBar());
  for (const mode of ["play", "setup"]) {
    byId(`mode-${mode}`).setAttribute("aria-pressed", state.view.mode === mode);
    byId(`${mode}-panel`).hidden = state.view.mode !== mode;
  }
  byId("log").hidden = settingUp();
}

for (const mode of ["play", "setup"]) byId(`mode-${mode}`).addEventListener("click", () => state.game && setMode(mode));

on("game piece tool", draw);
