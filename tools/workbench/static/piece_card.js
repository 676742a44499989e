// The picked piece: what it is, and the orders that it may be given.

import { button, byId, field, fill, folded, form, html, picture, select } from "./dom.js";
import { afterPause } from "./jobs.js";
import { goToPiece } from "./map_input.js";
import { problemList } from "./notices.js";
import { give, pick, point } from "./play.js";
import { isPiece, piecesAt } from "./position.js";
import { on, state } from "./state.js";
import { control, valueOf } from "./values.js";
import { deed, figure, spaced, spoken } from "./words.js";

const MOST_BUTTONS = 3;
let unfolded = null;

const checkSoon = afterPause(250, (order) => point(order ? { order } : null));

const typed = html("input", {
  id: "typed-order",
  "aria-label": "Type an order",
  placeholder: "Type an order, or ask why not",
  autocomplete: "off",
  spellcheck: "false",
  oninput: () => checkSoon(typedOrder()),
  onkeydown: (event) => event.key === "Escape" && byId("map").focus(),
});

/** An order that starts with one of the piece's actions needs no name before it. */
function typedOrder() {
  const text = typed.value.trim();
  const [first] = text.split(/\s/);
  const { actions } = state.rules.description;
  const isBare = state.piece && actions[first.toLowerCase()]?.has_actor && !isPiece(first);
  return isBare ? `${state.piece.name} ${text}` : text;
}

const typedForm = form(async () => {
  const played = state.played;
  checkSoon.cancel();
  if (typedOrder()) await give(typedOrder());
  if (state.played !== played) typed.value = "";
}, typed);

/** A form for an action with many orders, or with blanks to fill. */
function orderForm(action, orders) {
  const choices = orders.map(({ order }, at) => [at, deed(order, state.piece?.name).replace(/ _(?= |$)/g, " …")]);
  const oninput = () => checkSoon(written());
  const which = select(choices, { "aria-label": `Which ${spaced(action)}`, oninput });
  const blanks = orders[0].blanks.map(({ type }) => control(type, undefined, { required: true, oninput }));
  const written = () => {
    const values = blanks.map((blank) => valueOf(blank).replaceAll(" ", ""));
    const words = orders[which.value].order.split(" ").map((word) => (word === "_" ? values.shift() : word));
    return words.every(Boolean) ? words.join(" ") : "";
  };
  const submit = () => {
    checkSoon.cancel();
    unfolded = null;
    give(written());
  };
  const fields = blanks.map((blank, at) => field(spaced(orders[0].blanks[at].name), blank));
  return form(
    submit,
    html("div.order-form", {}, orders.length > 1 && which, fields, html("button.main", {}, "Give the order")),
  );
}

/** Whether a click on the map gives this action, so that its buttons can stay out of the way. */
function isStep(action) {
  const { reach, actions } = state.rules.description;
  return Boolean(reach?.actions.includes(action)) && actions[action].parameters.some(({ type }) => type === "Hex");
}

/** Buttons for legal orders, and under them the form of the one action that is unfolded. */
function orderButtons(orders) {
  const actions = [...new Set(orders.map(({ action }) => action))];
  const groups = actions.map((action) => [action, orders.filter((order) => order.action === action)]);
  const buttons = groups.map(([action, group]) => {
    const title = state.rules.description.actions[action].help || null;
    if (group.length <= MOST_BUTTONS && !group[0].blanks.length) {
      return group.map(({ order, cost }) => {
        const label = [
          deed(order, state.piece?.name).replace(/^\S+/, spaced),
          cost ? html("small", {}, figure(cost)) : null,
        ];
        return button(label, () => give(order), { title, "data-key": order });
      });
    }
    const toggle = () => {
      unfolded = unfolded === action ? null : action;
      draw();
      byId("piece").querySelector(".order-form :is(select, input)")?.focus();
    };
    return button(`${spaced(action)}…`, toggle, { title, "aria-expanded": unfolded === action });
  });
  const open = groups.find(([action]) => action === unfolded);
  const [steps, others] = [true, false].map((wanted) => buttons.filter((_, at) => isStep(groups[at][0]) === wanted));
  return [
    html("div.row.orders", {}, others),
    steps.length > 0 && folded("steps", "Single steps", html("div.row.orders", {}, steps)),
    open && orderForm(...open),
  ];
}

function sheet({ attributes, parts }) {
  const rows = [...Object.entries(attributes), ...Object.entries(parts).map(([name, part]) => [name, part.attributes])];
  const row = ([name, value]) => [html("dt", {}, spaced(name)), html("dd", {}, spoken(value))];
  return folded("sheet", "Attributes", html("dl", {}, rows.map(row)));
}

function companions({ name, attributes }) {
  const links = (title, names) =>
    names.length > 0 &&
    html(
      "p",
      {},
      title,
      names.map((each) => [" ", button(each, () => pick(each), { look: "link" })]),
    );
  const stacked = piecesAt(attributes.hex).filter(
    (each) => each !== name && !state.position.pieces[each].attributes.carrier,
  );
  return [
    links("Carries", attributes.cargo),
    attributes.carrier
      ? links("Carried by", [attributes.carrier])
      : attributes.hex !== "offboard" && links("Stacked with", stacked),
  ];
}

function idle({ position, view, piece }) {
  if (position.pending) return "An order is waiting for an answer.";
  const whose = view.side && view.side !== piece.attributes.side ? " It is not your piece." : "";
  return `It has no orders in this ${spaced(position.phase)} phase.${whose} Type one to see why not.`;
}

function draw() {
  const { piece, position, drawing } = state;
  const names = Object.entries(position.pieces).map(([name, { attributes }]) => [
    name,
    attributes.hex === "offboard" ? `${name} (off the board)` : name,
  ]);
  const onchange = ({ target }) => (target.value ? goToPiece(target.value) : pick(null));
  const list = select([["", "Pick a piece…"], ...names], {
    value: piece?.name,
    "aria-label": "Piece",
    "data-key": "piece",
    onchange,
  });
  const others = state.gameOrders.filter(({ order }) => order !== "next");
  if (!piece)
    return fill(byId("piece"), html("div.heading", {}, list), others.length > 0 && orderButtons(others), typedForm);
  const { side, hex, facing } = piece.attributes;
  const where = state.rules.description.grid.facing === "none" ? hex : `${hex}, facing ${facing}`;
  fill(
    byId("piece"),
    html("div.heading", {}, picture(drawing.pieces.sides[side]), list),
    html("p.hint", {}, `${side} ${spaced(piece.counter ?? piece.kind)} at ${where}`),
    companions(piece),
    piece.fault && html("div.fault", {}, problemList(piece.fault.diagnostics)),
    piece.orders.length || piece.fault ? orderButtons([...piece.orders, ...others]) : html("p", {}, idle(state)),
    typedForm,
    sheet(piece),
  );
}

on("piece", draw);
