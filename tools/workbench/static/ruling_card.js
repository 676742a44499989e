// The ruling on the hex pointed at, or on the order being typed.

import { button, byId, fill, html } from "./dom.js";
import { problemList } from "./notices.js";
import { give, moveTo, pick, point } from "./play.js";
import { piecesAt } from "./position.js";
import { addExample } from "./rules_pane.js";
import { on, state } from "./state.js";
import { reason, refusalList, ruleLink, telling, termList } from "./terms.js";
import { facings as compass } from "./values.js";
import { deed, figure, percent, spaced, spoken } from "./words.js";

function groundOf(attributes) {
  const described = Object.entries(state.rules.description.kinds.Hex.attributes).flatMap(([name, attribute]) => {
    const value = attributes[name];
    if (!attribute.stored || !value || spoken(value) === "none") return [];
    if (value === true) return spaced(name);
    return attribute.type in state.rules.description.enums ? spaced(value) : `${spaced(name)} ${spoken(value)}`;
  });
  return described.join(", ");
}

function riskRow({ event, hex, file, line, chance, exact, effects }) {
  const odds = chance === null ? "?" : `${exact ? "" : "≈"}${percent(chance)}`;
  const fraction = exact && /\//.test(chance) && String(chance).length < 10 ? ` (${chance})` : "";
  const what = effects.map((effect) => spaced(effect.replace(/ yes$/, ""))).join(", ");
  const words = [
    ruleLink({ rule: event, file, line }),
    ` at ${hex}${fraction}`,
    what && html("p.hint", {}, `At stake: ${what}`),
  ];
  return html("li", {}, html("span.amount", {}, `⚠ ${odds}`), html("span", {}, words));
}

function stepRow(step) {
  const [only, ...more] = telling(step.terms);
  const isBrief = step.ok && only && !more.length;
  return html(
    "li",
    {},
    html(
      "div.step",
      {},
      html("span.deed", {}, deed(step.order, state.piece?.name)),
      isBrief && html("span.reason", {}, reason(only)),
      html("span", {}, step.ok ? figure(step.cost) : "refused"),
    ),
    !step.ok && refusalList(step.refusals),
    !isBrief && termList(step.terms),
  );
}

function facingButtons(facings, facing) {
  const choice = ([name, { cost }]) =>
    button([name, html("small", {}, figure(cost))], () => point({ ...state.pointed, facing: name, pinned: true }), {
      "aria-pressed": name === String(facing),
      "aria-label": `End facing ${name}, cost ${figure(cost)}`,
      "data-key": `facing ${name}`,
    });
  const choices = compass(state.rules.description.grid).flatMap((name) =>
    name in facings ? [[name, facings[name]]] : [],
  );
  const turns = state.rules.description.grid.facing !== "none" && choices.length > 1;
  return turns && html("div.row.facings", {}, html("span.hint", {}, "Facing at the end"), choices.map(choice));
}

const exampleButton = (orders) =>
  orders.length > 0 &&
  button("Make an example", () => addExample(orders), { title: "Write this ruling into your rule file" });

function routePart({ hex, route, facings }) {
  const steps = route.steps.map(stepRow);
  const orders = [...route.steps, route.refused].filter(Boolean).map((step) => step.order);
  if (!route.reachable && !route.refused) return html("p.hint", {}, `${state.piece.name} cannot get next to this hex.`);
  return [
    route.refused && html("ol.steps", {}, stepRow(route.refused)),
    route.risks.length > 0 && html("ul.terms.risks", {}, route.risks.map(riskRow)),
    route.refused && steps.length > 0 && html("h3", {}, "After these steps"),
    html("ol.steps", {}, steps),
    route.reachable && facingButtons(facings, route.facing),
    html(
      "div.row.sticky",
      {},
      route.reachable &&
        steps.length > 0 &&
        button("Move here", () => moveTo(hex, state.pointed?.facing), { look: "main" }),
      exampleButton(orders),
    ),
  ];
}

function outcome({ route, verdict }) {
  if (verdict) return verdict.ok ? `cost ${figure(verdict.cost)}` : "refused";
  if (!route || (route.reachable && !route.steps.length)) return "";
  return route.reachable ? `cost ${figure(route.cost)}` : route.refused ? "refused" : "out of reach";
}

/** Orders that differ only in their last word share a row. */
function aimedRows(aimed) {
  const rows = new Map();
  for (const { order } of aimed) {
    const start = order.replace(/ \S+$/, "");
    rows.set(start, [...(rows.get(start) ?? []), order]);
  }
  const named = (order) => deed(order, state.piece.name);
  const giving = (order, label) => button(label, () => give(order), { "aria-label": named(order), "data-key": order });
  return [...rows].map(([start, orders]) =>
    orders.length > 2
      ? html(
          "div.row.facings",
          {},
          html("span.hint", {}, `Or ${named(start)}`),
          orders.map((order) => giving(order, order.slice(start.length + 1))),
        )
      : orders.map((order) => giving(order, named(order))),
  );
}

function hexPart(ruling) {
  const { hex, aimed, route } = ruling;
  const others = piecesAt(hex).filter((name) => name !== state.piece?.name);
  return [
    others.length > 0 &&
      html(
        "p",
        {},
        "Here: ",
        others.map((name) => [button(name, () => pick(name), { look: "link" }), " "]),
      ),
    route && routePart(ruling),
    aimed.length > 0 && html("div.row.aimed", {}, aimedRows(aimed)),
  ];
}

function draw() {
  const { ruling } = state;
  if (!ruling) {
    const hint = "Point at a hex to see the route, its cost and its risks. Click to move there.";
    return fill(byId("ruling"), state.piece && html("p.hint", {}, hint));
  }
  const [result, ground] = [outcome(ruling), ruling.hex ? groundOf(ruling.attributes) : ""];
  const release = () => point({ hex: ruling.hex });
  fill(
    byId("ruling"),
    html(
      "div.heading",
      {},
      html("h2", {}, ruling.hex ?? "This order"),
      html("span.hint", {}, ground),
      state.pointed?.pinned && button("Unpin", release, { look: "link" }),
      result && html(result.startsWith("cost") ? "strong.outcome" : "strong.outcome.refused", {}, result),
    ),
    ruling.fault && html("div.fault", {}, problemList(ruling.fault.diagnostics)),
    ruling.verdict && [
      html("ol.steps", {}, stepRow(ruling.verdict)),
      html("div.row", {}, exampleButton([ruling.order])),
    ],
    ruling.hex && hexPart(ruling),
  );
  const reasons = (ruling.route?.refused ?? ruling.verdict)?.refusals.map((refusal) => refusal.text) ?? [];
  const risks = (ruling.route?.risks ?? []).map((risk) => `Risk of ${spaced(risk.event)}`);
  const pieces = ruling.hex ? piecesAt(ruling.hex) : [];
  byId("pointed").textContent = [ruling.hex, ground, ...pieces, result, ...reasons, ...risks]
    .filter(Boolean)
    .join(". ");
}

on("ruling", draw);
