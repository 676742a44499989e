// Controls for values of the rule language's types. The server reads the text, and says what is wrong with it.

import { html, select } from "./dom.js";
import { state } from "./state.js";
import { spoken } from "./words.js";

let lists = 0;

export function facings({ shape, facing }) {
  const atOddHours = (shape === "flat") === (facing === "corners");
  return atOddHours ? ["NE", "E", "SE", "SW", "W", "NW"] : ["N", "NE", "SE", "S", "SW", "NW"];
}

/** Whether a kind is another, or descends from it. */
export function isKind(kind, ancestor, { kinds } = state.rules.description) {
  return kind === ancestor || (Boolean(kinds[kind]?.parent) && isKind(kinds[kind].parent, ancestor, { kinds }));
}

export function suggesting(words, attributes) {
  const id = `suggestions-${lists++}`;
  const input = html("input", { list: id, autocomplete: "off", spellcheck: "false", ...attributes });
  return html(
    "span.suggesting",
    {},
    input,
    html(
      "datalist",
      { id },
      words.map((value) => html("option", { value })),
    ),
  );
}

/** `blank` is the label of the empty choice, which leaves the value to the rules. */
export function control(type, value, attributes, { description = state.rules.description, blank } = {}) {
  const core = type.replace(/^optional /, "");
  const written = { ...attributes, value: value === undefined ? "" : spoken(value) };
  const choices =
    { flag: ["yes", "no"], Direction: facings(description.grid) }[core] ?? Object.keys(description.enums[core] ?? {});
  if (choices.length) {
    const listed = [...choices, ...(core === type ? [] : ["none"])];
    const odd = written.value && !listed.includes(written.value) ? [written.value] : [];
    return select([...(blank === undefined ? [] : [["", blank]]), ...listed, ...odd], {
      ...written,
      value: written.value || (blank === undefined ? listed[0] : ""),
    });
  }
  const pieces = Object.entries(state.position?.pieces ?? {});
  const fitting = pieces.filter(([, { kind }]) => core === "Place" || isKind(kind, core)).map(([name]) => name);
  const words = core === "Side" ? Object.keys(state.position?.sides ?? {}) : fitting;
  return suggesting(words, { placeholder: blank ?? type, ...written });
}

export const valueOf = (element) => (element.querySelector("input") ?? element).value.trim();

/** Text from a control, in the form that a scenario or an option takes. */
export function asData(type, text) {
  if (text === "") return undefined;
  if (!type.includes("list of")) return text;
  return text === "none" ? [] : text.split(/\s*,\s*/);
}
