// Changes the scenario: paints the board, and places, changes and removes pieces. The server judges each change.

import { announce, byId, fill, shape } from "./dom.js";
import { job } from "./jobs.js";
import { map } from "./map.js";
import { clearNotice } from "./notices.js";
import { changed, settingUp, state } from "./state.js";
import { rebuild } from "./table.js";

const MOST_UNDONE = 50;
let earlier = { opened: null, scenarios: [] };

export const canUndoSetUp = () => earlier.opened === state.opened && earlier.scenarios.length > 0;
export const isPainting = () => settingUp() && Boolean(brush.tool?.section);
export const isOwnPiece = (name) => Object.hasOwn(state.table.scenario?.pieces ?? {}, name);

function edit(change) {
  return job(async () => {
    const before = state.table.scenario;
    const scenario = structuredClone(before);
    const kept = earlier;
    change(scenario);
    earlier = {
      opened: state.opened,
      scenarios: [...(canUndoSetUp() ? kept.scenarios : []), before].slice(-MOST_UNDONE),
    };
    try {
      await rebuild({ scenario, unsavedSetUp: true });
      clearNotice("job");
    } catch (error) {
      earlier = kept;
      changed("tool");
      throw error;
    }
  });
}

export function undoSetUp() {
  return job(async () => canUndoSetUp() && rebuild({ scenario: earlier.scenarios.pop(), unsavedSetUp: true }));
}

/** Sets attributes of hexes or hexsides. Over a board file, even a default is a correction and must be written. */
function paint(places, { section, values }) {
  const defaults = state.rules.description.kinds[section === "hexes" ? "Hex" : "Hexside"].attributes;
  announce(`Painted ${places.join(", ")}.`);
  return edit(({ board }) => {
    const entries = (board[section] ??= {});
    for (const place of places) {
      const reversed = place.split("-").reverse().join("-");
      const key = reversed in entries ? reversed : place;
      const merged = Object.entries({ ...entries[key], ...values });
      const kept = merged.filter(
        ([name, value]) => board.file || String(value) !== String(defaults[name]?.default ?? null),
      );
      if (kept.length) entries[key] = Object.fromEntries(kept);
      else delete entries[key];
    }
  });
}

/** `tool` is null, `{section, values}` to paint, or `{piece}` to place what that function returns. */
export const brush = {
  tool: null,
  places: new Set(),
  last: null,
  nearestSide: null,

  choose(tool) {
    Object.assign(this, { tool, last: null });
    this.show([]);
    changed("tool");
  },

  show(places) {
    const line = (place) => map.grid.through(place.split("-"));
    const outlines = places.map((place) => (place.includes("-") ? line(place) : map.grid.hexagon(place, 0.8)));
    fill(byId("stroke"), places.length > 0 && shape("path", { d: outlines.join("") }));
  },

  /** The pointer is down in `hex`, nearest the side that it shares with `neighbor`. */
  touch(hex, neighbor) {
    if (!hex) return;
    const side = (other) => [hex, other].sort().join("-");
    if (this.tool.section === "hexes") this.places.add(hex);
    else if (this.last && map.grid.touch(this.last, hex)) this.places.add(side(this.last));
    else if (!this.last) this.nearestSide = neighbor && side(neighbor);
    this.last = hex;
    this.show([...this.places]);
  },

  async lift() {
    const places = this.places.size ? [...this.places] : [this.nearestSide].filter(Boolean);
    Object.assign(this, { places: new Set(), last: null, nearestSide: null });
    if (places.length) await paint(places, this.tool);
    this.show([]);
  },
};

/** A click or Enter on a hex. From the keyboard, a hexside is the one between this hex and the last. */
export function useTool(hex, pickAt) {
  const { tool, last } = brush;
  if (!state.table.scenario) return pickAt(hex);
  if (tool?.piece) return place(hex, tool.piece());
  if (tool?.section === "hexes") return paint([hex], tool);
  if (tool) {
    brush.last = hex;
    brush.show([hex]);
    return last && map.grid.touch(last, hex) && paint([`${last}-${hex}`], tool);
  }
  return pickAt(hex) || (isOwnPiece(state.view.piece) && changePiece(state.view.piece, { hex, carrier: undefined }));
}

function listSide(scenario, side) {
  const listed = typeof scenario.sides === "string" ? scenario.sides.split(/[\s,]+/) : scenario.sides;
  if (listed && side && side !== "neutral" && !listed.includes(side)) scenario.sides = [...listed, side];
}

const withValues = (entry, values) =>
  Object.fromEntries(
    Object.entries({ ...entry, ...values }).filter(([, value]) => value !== undefined && value !== ""),
  );

function place(hex, { name, ...entry }) {
  return edit((scenario) => {
    const taken = new Set(
      [...Object.keys(scenario.pieces), ...Object.keys(state.position.pieces)].map((each) => each.toLowerCase()),
    );
    let free = name;
    for (let number = 2; taken.has(free.toLowerCase()); number++) free = `${name}_${number}`;
    scenario.pieces = { ...scenario.pieces, [free]: withValues(entry, { hex }) };
    listSide(scenario, entry.side);
    announce(`Placed ${free} at ${hex}.`);
  });
}

export function changePiece(name, values) {
  return edit((scenario) => {
    scenario.pieces[name] = withValues(scenario.pieces[name], values);
    listSide(scenario, values.side);
  });
}

export function removePiece(name) {
  const { hex } = state.position.pieces[name].attributes;
  return edit(({ pieces }) => {
    delete pieces[name];
    for (const [other, entry] of Object.entries(pieces)) {
      if (entry.carrier === name) pieces[other] = withValues(entry, { carrier: undefined, hex });
    }
  });
}

export const changeGame = (values) => edit((scenario) => (scenario.game = withValues(scenario.game, values)));
