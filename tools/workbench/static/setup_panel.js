// The Set up tab: the paints, the counters to place, and the picked piece's starting attributes.

import { button, byId, field, fill, folded, html, picture, select } from "./dom.js";
import { goToPiece } from "./map_input.js";
import { call } from "./rpc.js";
import { brush, changeGame, changePiece, isOwnPiece, removePiece } from "./setup.js";
import { on, settingUp, state } from "./state.js";
import { asData, control, facings, isKind, valueOf } from "./values.js";
import { baseName, spaced, spoken, stem } from "./words.js";

const chosen = { opened: null, paint: null, erase: false, amount: "1", what: "", name: "", values: {}, units: [] };

const keyOf = (entry) => `${entry.section} ${entry.attribute} ${entry.value}`;

function choosePaint(entry) {
  chosen.paint = entry;
  const value = chosen.erase ? (entry.default ?? "none") : (entry.value ?? chosen.amount);
  brush.choose({ section: entry.section, values: { [entry.attribute]: value } });
}

function paints(section, title) {
  const entries = state.drawing.board.legend.filter((entry) => entry.section === section);
  const swatch = (entry) => {
    const pressed = Boolean(brush.tool?.section) && keyOf(entry) === keyOf(chosen.paint);
    const onclick = () => (pressed ? brush.choose(null) : choosePaint(entry));
    return button([picture(entry.svg), entry.name], onclick, { "aria-pressed": pressed, "data-key": keyOf(entry) });
  };
  return entries.length > 0 && [html("h3", {}, title), html("div.paints", {}, entries.map(swatch))];
}

function paintSettings() {
  const set = (change) => {
    Object.assign(chosen, change);
    if (brush.tool?.section) choosePaint(chosen.paint);
  };
  const erase = html("input", {
    type: "checkbox",
    checked: chosen.erase,
    "data-key": "erase",
    onchange: () => set({ erase: erase.checked }),
  });
  // The panel is not redrawn here, which would take the caret away.
  const amount = html("input.short", {
    value: chosen.amount,
    "data-key": "amount",
    oninput: () => (brush.tool.values[chosen.paint.attribute] = chosen.amount = amount.value.trim()),
  });
  const takesAmount = brush.tool?.section && chosen.paint.value === null && !chosen.erase;
  return html("div.row", {}, html("label.check", {}, erase, "Erase it instead"), takesAmount && field("Value", amount));
}

function placing() {
  const { kinds, counters, grid } = state.rules.description;
  const choices = [
    ...Object.keys(counters)
      .filter((name) => isKind(counters[name].kind, "Piece"))
      .map((name) => [`counter ${name}`, spaced(name)]),
    ...Object.keys(kinds)
      .filter((name) => name !== "Piece" && isKind(name, "Piece"))
      .map((name) => [`kind ${name}`, `any ${name}`]),
    ...chosen.units.map((file) => [`file ${file}`, baseName(file)]),
  ];
  if (!choices.length) return null;
  if (!choices.some(([value]) => value === chosen.what)) chosen.what = choices[0][0];
  const [, source, what] = /^(\w+) (.*)$/.exec(chosen.what);
  const needed = source === "kind" ? Object.entries(kinds[what].attributes).filter(([, each]) => each.required) : [];
  const types = [
    ["side", "Side", Object.keys(state.position.sides)[0] ?? "blue"],
    ...(grid.facing === "none" ? [] : [["facing", "Direction", facings(grid)[0]]]),
    ...needed.map(([name, each]) => [name, each.type]),
  ];
  const controls = types.map(([name, type, usual]) => {
    const oninput = (event) => (chosen.values[name] = event.target.value);
    return control(type, chosen.values[name] ?? usual, { "data-key": `new ${name}`, oninput });
  });
  const usualName = stem(what)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "_");
  const piece = () => ({
    name: chosen.name.trim() || usualName,
    [source]: what,
    ...Object.fromEntries(types.map(([name, type], at) => [name, asData(type, valueOf(controls[at]))])),
  });
  if (brush.tool?.piece) brush.tool.piece = piece;
  const onchange = (event) => {
    chosen.what = event.target.value;
    brush.choose({ piece });
  };
  const oninput = (event) => (chosen.name = event.target.value);
  const pressed = Boolean(brush.tool?.piece);
  return html(
    "section",
    {},
    html("h2", {}, "Place counters"),
    html(
      "div.fields",
      {},
      field("Counter", select(choices, { value: chosen.what, "data-key": "counter", onchange })),
      field("Name", html("input", { value: chosen.name, placeholder: usualName, "data-key": "name", oninput })),
      types.map(([name], at) => field(spaced(name), controls[at])),
    ),
    button("Place on the map", () => brush.choose(pressed ? null : { piece }), { "aria-pressed": pressed }),
  );
}

/** Fields for stored attributes. An empty one shows what the rules make of it. */
function attributeFields(kind, written, actual, change) {
  const { kinds } = state.rules.description;
  const isSimple = ({ stored, key, type }) => {
    const core = type.split(" ").at(-1);
    return stored && !key && (core === "Hex" || core === "Side" || !(core in kinds) || isKind(core, "Piece"));
  };
  return Object.entries(kinds[kind].attributes)
    .filter(([, attribute]) => isSimple(attribute))
    .map(([name, { type, help }]) => {
      const onchange = (event) => change({ [name]: asData(type, event.target.value.trim()) });
      const blank = name in written ? "(usual)" : `(${spoken(actual[name])})`;
      const attributes = { "data-key": `${kind} ${name}`, title: help || null, onchange };
      return field(spaced(name), control(type, written[name], attributes, { blank }));
    });
}

function pickedPiece() {
  const { piece, position, table } = state;
  const onchange = ({ target }) => {
    brush.choose(null);
    if (target.value) goToPiece(target.value);
  };
  const names = [["", "Pick one…"], ...Object.keys(position.pieces)];
  const list = select(names, { value: piece?.name, "aria-label": "Piece to change", "data-key": "piece", onchange });
  const heading = [html("h2", {}, "Change a piece"), list];
  if (!piece || brush.tool) return heading;
  if (!isOwnPiece(piece.name)) return [heading, html("p.hint", {}, "This piece belongs to the board file.")];
  const change = (values) => changePiece(piece.name, values.carrier ? { ...values, hex: undefined } : values);
  const fields = attributeFields(piece.kind, table.scenario.pieces[piece.name], piece.attributes, change);
  return [
    heading,
    html("div.fields", {}, fields.slice(0, 4)),
    folded("more", "More attributes", html("div.fields", {}, fields.slice(4))),
    button(`Remove ${piece.name}`, () => removePiece(piece.name)),
  ];
}

export function toolHint() {
  if (!state.table.scenario) return "A saved game's set-up is fixed.";
  if (brush.tool?.piece) return "Click a hex to place the counter. Esc stops.";
  if (brush.tool?.section === "hexes") return "Click or drag to paint hexes. Right-drag pans. Esc stops.";
  if (brush.tool) return "Click a hexside, or drag across some. Esc stops.";
  return isOwnPiece(state.view.piece)
    ? "Click an empty hex to put the piece there."
    : "Choose a paint or a counter, or pick a piece.";
}

function draw() {
  if (chosen.opened !== state.opened) {
    Object.assign(chosen, { opened: state.opened, values: {} });
    brush.tool = null;
  }
  if (!settingUp()) return;
  const { scenario } = state.table;
  if (!scenario) {
    const why = "This is a saved game, so its set-up is fixed. Open a scenario or a board to paint and place.";
    return fill(byId("setup-panel"), html("section", {}, html("p", {}, why)));
  }
  const game = attributeFields("Game", scenario.game ?? {}, state.position.attributes, changeGame);
  fill(
    byId("setup-panel"),
    html("section", {}, pickedPiece()),
    html(
      "section",
      {},
      html("h2", {}, "Paint"),
      paintSettings(),
      paints("hexes", "Hexes"),
      paints("hexsides", "Hexsides"),
    ),
    placing(),
    html("section", {}, html("h2", {}, "At the start"), html("div.fields", {}, game)),
  );
}

byId("mode-setup").addEventListener("click", async () => {
  const { files } = await call("file.list").catch(() => ({ files: [] }));
  chosen.units = files.filter(({ kind }) => kind === "unit").map(({ file }) => file);
  if (chosen.units.length) draw();
});

on("game piece tool", draw);
