// The parts of a ruling, each with a link to the rule behind it.

import { button, html } from "./dom.js";
import { showSource } from "./rules_pane.js";
import { amount, baseName, figure, spaced } from "./words.js";

export function ruleLink({ rule, citation, file, line }) {
  if (!file) return null;
  const title = `${baseName(file)}, line ${line}`;
  const link = button(rule, () => showSource(file, line), { look: "rule", title });
  return html("span.source", {}, link, citation && html("span.citation", {}, citation));
}

function signed({ operation, amount: number, total }, position) {
  const verb = operation.split(/[ _]/)[0];
  if (["add", "surcharge"].includes(verb)) return `${amount(number) < 0 ? "" : "+"}${figure(number)}`;
  if (verb === "subtract") return `−${figure(number)}`;
  if (verb === "multiply") return `×${figure(number)}`;
  return position === 0 ? figure(total) : `= ${figure(total)}`;
}

/** A base that the next term overwrites explains nothing. */
export const telling = (terms) =>
  terms.filter((term, at) => term.operation !== "base" || terms[at + 1]?.operation !== "set");

export const reason = (term) => [
  term.text || (term.operation === "base" ? "Base cost" : spaced(term.operation)),
  " ",
  ruleLink(term),
];

export function termList(terms) {
  const row = (term, at) => html("li", {}, html("span.amount", {}, signed(term, at)), html("span", {}, reason(term)));
  return terms.length > 0 && html("ul.terms", {}, telling(terms).map(row));
}

export function refusalList(refusals) {
  const row = (each) => html("li", {}, html("span.amount", {}, "✕"), html("span", {}, each.text, " ", ruleLink(each)));
  return html("ul.terms.refusals", {}, refusals.map(row));
}

export function rollList(rolls) {
  const row = ({ name, dice, total, secret }) =>
    html(
      "p.roll",
      {},
      dice.map((die) => html("span.die", {}, die)),
      ` ${spaced(name)}: ${total}`,
      secret && html("span.hint", {}, ` (seen by ${secret} only)`),
    );
  return rolls.map(row);
}
