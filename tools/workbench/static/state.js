// All that the page knows, and who wants to hear when it changes.

export const state = {
  // The work, which storage.js keeps. The game is rebuilt from it whenever the rules, the set-up or the server change.
  table: null, // {file, scenario or save, rulesets, options, seed, steps, played, ...}
  drafts: new Map(), // file -> {text, stamp}, for rule files that differ from the disk
  view: { side: "", piece: null, mode: "play", editing: false, file: null },

  // What the server made of it.
  rules: null, // the result of rules.load
  problems: [], // why the latest rules are not those on the map
  opened: 0, // counts the tables laid out
  game: null,
  played: 0, // how many of the table's steps these rules allowed
  stopped: null, // the error that stopped the rest
  position: null,
  drawing: { board: null, pieces: null, costs: null },
  log: [],
  gameOrders: [],
  piece: null, // {name, kind, counter, attributes, parts, orders, reach, fault}
  before: null, // {game}: the same position under the rules as they were
  pointed: null, // {hex, facing, pinned} or {order}
  ruling: null, // {hex, attributes, route, aimed} or {verdict}
};

const listeners = [];

/** Topics: game, piece, pointer, ruling, rules, drafts, editor, tool. */
export function on(topics, listener) {
  listeners.push([topics.split(" "), listener]);
}

export function changed(...topics) {
  for (const [wanted, listener] of listeners) if (wanted.some((topic) => topics.includes(topic))) listener();
}

export const settingUp = () => state.view.mode === "setup";

/** The params that put a question to the game as the chosen side sees it. */
export function asked(params = {}, game = state.game) {
  return { game, ...(state.view.side && { side: state.view.side }), ...params };
}
