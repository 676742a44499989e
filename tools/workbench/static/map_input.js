// The map's mouse, touch and keys.

import { byId } from "./dom.js";
import { afterPause } from "./jobs.js";
import { map } from "./map.js";
import { moveTo, pick, point, redo, undo } from "./play.js";
import { piecesAt } from "./position.js";
import { brush, isPainting, undoSetUp, useTool } from "./setup.js";
import { settingUp, state } from "./state.js";

const DRAG_PIXELS = 5;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const element = byId("map");
const pointers = new Map();
let press = null;

const hexesUnder = (event) => map.grid.nearest(...map.camera.under(event));
const canMoveTo = (hex) => state.piece?.reach.has(hex) && (hex !== state.piece.attributes.hex || state.pointed?.facing);

/** Each call picks the next piece of a stack. */
function pickAt(hex) {
  const names = piecesAt(hex);
  if (names.length) pick(names[(names.indexOf(state.view.piece) + 1) % names.length]);
  return names.length > 0;
}

function act(hex) {
  if (settingUp()) useTool(hex, pickAt);
  else if (canMoveTo(hex)) moveTo(hex, state.pointed?.hex === hex ? state.pointed.facing : undefined);
  else if (!pickAt(hex)) point({ hex, pinned: Boolean(state.piece) });
}

function click(event, counter) {
  const [hex] = hexesUnder(event);
  if (!hex) return pick(null);
  if (counter && !(settingUp() && brush.tool)) return counter === state.view.piece ? pickAt(hex) : pick(counter);
  // A finger cannot hover, so its first tap shows the route.
  if (event.pointerType === "touch" && canMoveTo(hex) && state.pointed?.hex !== hex)
    return point({ hex, pinned: true });
  act(hex);
}

// The pointer must rest on a hex, so that the ruling stays while it travels to the panel.
const hover = afterPause(80, (hex) => {
  if (hex && hex !== state.pointed?.hex && !state.pointed?.pinned) point({ hex });
});

element.addEventListener("pointerdown", (event) => {
  if (!map.grid) return;
  element.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, event);
  const paints = event.button === 0 && pointers.size === 1 && isPainting();
  const counter = event.target.closest("#counters [data-piece]")?.dataset.piece;
  press = { start: event, dragged: pointers.size > 1, paints, counter };
  if (paints) brush.touch(...hexesUnder(event));
});

element.addEventListener("pointermove", (event) => {
  if (!map.grid) return;
  const last = pointers.get(event.pointerId);
  if (!last) return hover(hexesUnder(event)[0]);
  const apart = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  press.dragged ||= apart(event, press.start) > DRAG_PIXELS;
  if (!press.dragged) return;
  pointers.set(event.pointerId, event);
  const other = [...pointers.values()].find((each) => each !== event);
  if (other) map.camera.zoomBy(apart(event, other) / Math.max(1, apart(last, other)), map.camera.under(other));
  else if (press.paints) brush.touch(...hexesUnder(event));
  else map.camera.pan(event.clientX - last.clientX, event.clientY - last.clientY);
});

element.addEventListener("pointerup", (event) => {
  if (!pointers.delete(event.pointerId)) return;
  const [hex] = hexesUnder(event);
  if (press.paints) brush.lift();
  else if (!press.dragged && event.button === 0) click(event, press.counter);
  else if (!press.dragged && hex) point({ hex, pinned: !(state.pointed?.pinned && state.pointed.hex === hex) });
});

element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
element.addEventListener("pointerleave", hover.cancel);
element.addEventListener("contextmenu", (event) => event.preventDefault());
element.addEventListener(
  "wheel",
  (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    if (map.grid) map.camera.zoomBy(Math.exp(-pixels / (event.ctrlKey ? 100 : 500)), map.camera.under(event));
  },
  { passive: false },
);

function pointAndReveal(hex) {
  if (!map.grid.has(hex)) return;
  point({ hex });
  map.camera.reveal(map.grid.centre(hex));
}

function step([across, down]) {
  const { grid, camera } = map;
  const from = [state.pointed?.hex, state.piece?.attributes.hex].find((hex) => grid.has(hex));
  if (!from) return pointAndReveal(grid.nearest(camera.view.x, camera.view.y)[0] ?? grid.label(1, 1));
  const [column, row] = grid.position(from);
  pointAndReveal(grid.label(column + across, row + down) ?? grid.label(column + across, Math.max(1, row + down)));
}

/** Picks a piece from afar, and brings it into view. */
export function goToPiece(name) {
  pointAndReveal(state.position.pieces[name].attributes.hex);
  return pick(name);
}

function nextPiece(by) {
  const flat = new Set([...byId("flat").querySelectorAll("[data-piece]")].map((each) => each.dataset.piece));
  const names = Object.keys(state.position.pieces).filter((name) => settingUp() || !flat.has(name));
  const at = names.indexOf(state.view.piece);
  if (names.length) goToPiece(names.at(at < 0 ? Math.min(0, by) : (at + by) % names.length));
}

function nextFacing() {
  const facings = Object.keys(state.ruling?.facings ?? {});
  const at = facings.indexOf(String(state.ruling?.route?.facing));
  if (facings.length) point({ ...state.pointed, facing: facings[(at + 1) % facings.length] });
}

const atPointer = (work) => () => state.pointed?.hex && work(state.pointed.hex);

const KEYS = {
  Enter: atPointer(act),
  " ": atPointer(pickAt),
  Escape: () => (state.pointed?.pinned ? point(null) : settingUp() && brush.tool ? brush.choose(null) : pick(null)),
  n: () => nextPiece(1),
  p: () => nextPiece(-1),
  f: nextFacing,
  u: () => (settingUp() ? undoSetUp() : undo()),
  r: () => settingUp() || redo(),
  o: () => byId("typed-order")?.focus(),
  "+": () => map.camera.zoomBy(1.3),
  "=": () => map.camera.zoomBy(1.3),
  "-": () => map.camera.zoomBy(1 / 1.3),
  0: () => map.camera.fit(),
};

element.addEventListener("keydown", (event) => {
  const [arrow, key] = [ARROWS[event.key], KEYS[event.key] ?? KEYS[event.key.toLowerCase()]];
  if (!map.grid || event.ctrlKey || event.metaKey || event.altKey || !(arrow || key)) return;
  event.preventDefault();
  if (!arrow) key();
  else if (event.shiftKey) map.camera.pan(-120 * arrow[0], -120 * arrow[1]);
  else step(arrow);
});

for (const [id, key] of [
  ["zoom-in", "+"],
  ["zoom-out", "-"],
  ["zoom-fit", "0"],
]) {
  byId(id).addEventListener("click", () => map.grid && KEYS[key]());
}
