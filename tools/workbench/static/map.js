// Shows the server's drawing, and over it what only the page knows: the pick, the route and the pointer.

import { Camera } from "./camera.js";
import { byId, fill, html, picture, shape } from "./dom.js";
import { Grid } from "./grid.js";
import { on, state } from "./state.js";
import { percent } from "./words.js";

const LEGIBLE_ZOOM = 0.6;

export const map = { grid: null, camera: new Camera(drawLabels) };
const shown = { stamp: null, opened: null, pieces: null, costs: null };

/** Only the hexes in view have labels, or a large board would have tens of thousands. */
function drawLabels(box, zoom) {
  const positions = zoom < LEGIBLE_ZOOM ? [] : [...map.grid.within(...box)];
  const labels = positions.map((position) => {
    const [label, [x, y]] = [map.grid.label(...position), map.grid.spot(...position)];
    return label && shape("text", { x, y: y - 19 }, label);
  });
  fill(byId("labels"), labels);
}

function drawGame() {
  const { board, pieces } = state.drawing;
  if (shown.stamp !== board.stamp) {
    map.grid = new Grid(board.grid);
    byId("board").replaceChildren(...picture(board.svg).children);
  }
  if (shown.opened !== state.opened || String(map.camera.box) !== String(map.grid.box)) map.camera.fit(map.grid.box);
  if (shown.pieces !== pieces.svg) {
    const [flat, counters] = picture(pieces.svg).children;
    fill(byId("flat"), flat);
    fill(byId("counters"), counters);
  }
  Object.assign(shown, { stamp: board.stamp, opened: state.opened, pieces: pieces.svg });
  const sides = Object.keys(state.position.sides).map((name) => ({ name, svg: pieces.sides[name] }));
  const entries = [...sides, ...board.legend.filter((entry) => entry.used), ...pieces.legend];
  fill(
    byId("legend"),
    entries.map(({ name, svg }) => html("li", {}, picture(svg), name)),
  );
}

function drawPiece() {
  const { piece, drawing } = state;
  if (shown.costs !== drawing.costs) {
    const [veil, costs] = drawing.costs ? picture(drawing.costs).children : [];
    fill(byId("veil"), veil);
    fill(byId("costs"), costs);
    shown.costs = drawing.costs;
  }
  for (const counter of byId("counters").querySelectorAll("[data-piece]")) {
    const picked = counter.classList.toggle("picked", counter.dataset.piece === piece?.name);
    const stack = [...counter.parentNode.querySelectorAll(":scope[data-stack] > [data-piece]")];
    if (picked && stack.length > 1) stack.at(-1).after(counter);
  }
  const hex = piece?.attributes.hex;
  fill(byId("selection"), map.grid.has(hex) && shape("path", { d: map.grid.hexagon(hex, 0.94) }));
}

function drawPointer() {
  const { hex, pinned } = state.pointed ?? {};
  const outline = (look) => shape("path", { d: map.grid.hexagon(hex), class: look });
  fill(byId("cursor"), map.grid.has(hex) && [outline("halo"), outline(pinned ? "pinned" : null)]);
}

function flag(hex, words, look) {
  const [x, y] = map.grid.centre(hex);
  const half = 2.7 * words.length + 5;
  return shape(
    "g",
    { transform: `translate(${x} ${y - 18})`, class: look },
    shape("rect", { x: -half, y: -7, width: 2 * half, height: 14, rx: 3 }),
    shape("text", { y: 3.3 }, words),
  );
}

function drawRoute() {
  const { grid } = map;
  const { route, hex } = state.ruling ?? {};
  const hexes = route
    ? [state.piece?.attributes.hex, ...route.steps.map((step) => step.hex)].filter((each) => grid.has(each))
    : [];
  fill(
    byId("route"),
    hexes.length > 0 && [
      shape("path", { d: grid.through(hexes), class: "halo" }),
      shape("path", { d: grid.through(hexes) }),
      route.refused && shape("path", { d: grid.through([hexes.at(-1), hex]), class: "barred" }),
    ],
  );
  const risks = (route?.risks ?? []).filter((risk) => grid.has(risk.hex));
  fill(
    byId("warnings"),
    risks.map((risk) => flag(risk.hex, `⚠ ${risk.chance === null ? "risk" : percent(risk.chance)}`, "risk")),
    route?.refused && flag(hex, "✕ refused", "barred"),
  );
}

on("game", drawGame);
on("piece", drawPiece);
on("game pointer", drawPointer);
on("ruling", drawRoute);
