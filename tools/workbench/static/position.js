// Fetches what the page shows of the game: the position, the picked piece, and the ruling on the hex pointed at.

import { clearNotice, notice, problemList } from "./notices.js";
import { batch, failed, sure } from "./rpc.js";
import { asked, changed, settingUp, state } from "./state.js";
import { keepView } from "./storage.js";

const occupants = new Map();

const costsOf = (reach) => new Map(Object.entries(reach.hexes).map(([label, route]) => [label, route.cost]));

export const isPiece = (name) => Object.hasOwn(state.position.pieces, name);

export const piecesAt = (hex) => occupants.get(hex) ?? [];

function noteOccupants() {
  occupants.clear();
  for (const [name, { attributes }] of Object.entries(state.position.pieces)) {
    for (const hex of new Set([attributes.hex, ...attributes.covers])) occupants.set(hex, [...piecesAt(hex), name]);
  }
}

export async function refresh() {
  if (state.view.side) {
    const [whole] = await batch([["game.position", { game: state.game, attributes: false }]]);
    if (!Object.hasOwn(sure(whole).sides, state.view.side)) state.view.side = "";
  }
  const [position, drawn, log, legal] = await batch([
    ["game.position", asked({ attributes: false })],
    ["game.draw", asked(state.drawing.board ? { stamp: state.drawing.board.stamp } : {})],
    ["game.log", asked()],
    ["game.legal_orders", asked()],
  ]);
  state.position = sure(position);
  noteOccupants();
  state.drawing = { board: sure(drawn).board ?? state.drawing.board, pieces: drawn.pieces, costs: null };
  state.log = sure(log).rulings;
  state.gameOrders = legal.orders ?? [];
  const problems = [...drawn.problems, ...(failed(legal) ? legal.diagnostics : [])];
  if (problems.length) notice("drawing", problemList(problems));
  else clearNotice("drawing");
  await fetchPiece();
  changed("game", "piece");
  await fetchRuling();
}

/** A rule that goes wrong here spoils only this piece's card. */
export async function fetchPiece() {
  const piece = state.view.piece !== null && isPiece(state.view.piece) ? state.view.piece : null;
  state.view.piece = piece;
  keepView();
  if (piece === null) {
    state.piece = state.drawing.costs = null;
    return;
  }
  const searches = Boolean(state.rules.description.reach) && !settingUp();
  const reachIn = (game) => ["game.reach", asked({ piece, routes: false, facings: game === state.game }, game)];
  const [position, legal, reach] = await batch([
    ["game.position", asked({ pieces: [piece] })],
    ["game.legal_orders", asked({ piece })],
    ...(searches ? [reachIn(state.game)] : []),
  ]);
  const found = searches && !failed(reach);
  const [drawn, earlier] = await batch([
    ...(found ? [["game.draw", asked({ piece, stamp: state.drawing.board.stamp })]] : []),
    ...(found && state.before ? [reachIn(state.before.game)] : []),
  ]);
  state.piece = {
    name: piece,
    ...(failed(position) ? state.position : position).pieces[piece],
    orders: legal.orders ?? [],
    reach: found ? costsOf(reach) : new Map(),
    routes: found ? reach.hexes : {},
    earlierReach: earlier && !failed(earlier) ? costsOf(earlier) : null,
    fault: [position, legal, reach].find(failed),
  };
  const { reach: costs, attributes } = state.piece;
  state.drawing.costs = costs.size > Number(costs.has(attributes.hex)) ? drawn.costs : null;
}

/** The picked piece's orders that name a hex or a piece in it, other than the steps of a route. */
function ordersAimedAt(hex) {
  const { reach, kinds } = state.rules.description;
  const others = piecesAt(hex).filter((name) => name !== state.piece.name);
  const fillers = (type) => [
    ...(["Hex", "Place"].includes(type) ? [hex] : []),
    ...(type === "Place" || (type !== "Hex" && type in kinds) ? others : []),
  ];
  return state.piece.orders.flatMap(({ order, action, blanks }) => {
    const words = order.split(" ");
    if (blanks.length > 1) return [];
    if (blanks.length) {
      return fillers(blanks[0].type).map((filler) => words.map((word) => (word === "_" ? filler : word)).join(" "));
    }
    const names = words.slice(2).some((word) => word === hex || others.includes(word));
    return names && !reach?.actions.includes(action) ? [order] : [];
  });
}

export async function fetchRuling() {
  const { pointed } = state;
  const piece = settingUp() ? null : state.piece;
  let ruling = null;
  if (pointed?.order) {
    const [verdict] = await batch([["game.check", asked({ order: pointed.order })]]);
    ruling = failed(verdict) ? { order: pointed.order, fault: verdict } : { order: pointed.order, verdict };
  } else if (pointed) {
    const { hex, facing } = pointed;
    const orders = piece ? ordersAimedAt(hex) : [];
    const searches = piece && !piece.fault && state.rules.description.reach && !state.position.pending;
    const [board, aimed, route] = await batch([
      ["game.board", asked({ hexes: [hex] })],
      ["game.costs", asked({ orders })],
      ...(searches ? [["game.route", asked({ piece: piece.name, hex, facing })]] : []),
    ]);
    ruling = !failed(board) && {
      hex,
      attributes: board.hexes[hex],
      aimed: orders.map((order, at) => ({ order, cost: aimed.costs?.[at] })).filter(({ cost }) => cost != null),
      facings: piece?.routes[hex]?.facings ?? {},
      route: failed(route) ? null : route,
      fault: failed(route) ? route : null,
    };
  }
  state.ruling = ruling || null;
  changed("ruling");
}
