// What a newcomer sees first, and the list of keys.

import { dialog } from "./dialog.js";
import { button, byId, fill, html } from "./dom.js";
import { askForHouseRule, pickAMover } from "./house_rule.js";
import { showOpenDialog } from "./open_dialog.js";
import { showRulesDialog } from "./rules_dialog.js";
import { on, state } from "./state.js";

const KEYS = [
  ["Arrows", "Point at a hex. With Shift, pan."],
  ["N, P", "Pick the next or the previous piece."],
  ["Space", "Pick a piece in the hex, and again for the next in the stack."],
  ["Enter", "Move there. In Set up, paint or place."],
  ["F", "Try the next facing to end on."],
  ["O", "Type an order."],
  ["U, R", "Undo, redo."],
  ["+, −, 0", "Zoom in, zoom out, fit the board."],
  ["Esc", "Unpin the hex, put down the paint, or let go of the piece."],
  ["Right click", "Pin a hex, so that its ruling stays."],
  ["Alt+M, Alt+R", "Go to the map or to the rule editor, from anywhere."],
  ["Ctrl+S", "Save the rule files."],
  ["Ctrl+Space, F8", "In the editor: complete a word, go to the next error."],
  ["Esc, then Tab", "Leave the editor."],
];

function draw() {
  const step = (title, text, start) => html("li", {}, button(title, start, { look: "link" }), html("p", {}, text));
  const isIdle = !state.piece && !state.played && !state.position.pending;
  fill(
    byId("welcome"),
    isIdle && [
      html("h2", {}, "Write a rule, and watch the map change"),
      html(
        "ol",
        {},
        step(
          "Pick a counter",
          "Each hex in reach shows its cost. Point at one to see why; click it to move.",
          pickAMover,
        ),
        step("Write a house rule", "As you type, the map marks the hexes whose cost has changed.", () =>
          askForHouseRule(),
        ),
        step(
          "Switch the rules",
          "Try the same position under other rulesets, house rules and options.",
          showRulesDialog,
        ),
        step("Open something else", "The examples, your scenarios, and MegaMek or VASL boards.", showOpenDialog),
      ),
    ],
  );
}

export function showHelp() {
  const row = ([keys, what]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, what)];
  dialog("Help", () => [
    html(
      "p",
      {},
      "Drag the map to pan it, and scroll to zoom. This browser keeps your work; Save writes it to the folder.",
    ),
    html("h3", {}, "Keys, with the focus on the map"),
    html("dl.keys", {}, KEYS.map(row)),
  ]);
}

on("piece", draw);
