// Switches rulesets, overlays and options. Each change takes effect at once, or says why it cannot.

import { dialog } from "./dialog.js";
import { button, field, fill, html } from "./dom.js";
import { job } from "./jobs.js";
import { call } from "./rpc.js";
import { state } from "./state.js";
import { changeRules, draftTexts, openBlank } from "./table.js";
import { asData, control } from "./values.js";
import { isShipped, spaced } from "./words.js";

const isHouseRule = ({ file }) => file.startsWith("shipped:house/");

class Catalogue {
  constructor({ rulesets, files }) {
    this.shipped = rulesets;
    const own = files.filter(({ file, kind }) => kind === "rules" && !isShipped(file)).map(({ file }) => file);
    const inUse = state.table.rulesets.filter((each) => !this.find(each));
    this.files = [...new Set([...inUse, ...own, ...state.drafts.keys()])].filter((file) => file.endsWith(".rules"));
  }

  find(given) {
    return this.shipped.find(({ name, file }) => given === name || given === file);
  }

  /** A shipped ruleset's name, and those of all that it extends. */
  lineage(name) {
    return [name, ...this.find(name).bases.flatMap((base) => this.lineage(base))];
  }

  sameGame(one, other) {
    return this.lineage(one).at(-1) === this.lineage(other).at(-1);
  }

  get chosen() {
    return state.table.rulesets.map((each) => this.find(each)?.name ?? each);
  }

  /** The last whole shipped ruleset in use, even if only an overlay names it. */
  get base() {
    const layers = state.rules.description.rulesets.map(({ file }) => this.find(file));
    return layers.findLast((each) => each && !isHouseRule(each))?.name;
  }

  /** The rulesets for another base. Shipped house rules stay if they fit it, and own files if it is the same game. */
  withBase(name) {
    const fits = (each) => {
      const known = this.find(each);
      if (!known) return this.base && this.sameGame(name, this.base);
      return isHouseRule(known) && known.bases.every((base) => this.lineage(name).includes(base));
    };
    return [name, ...this.chosen.filter(fits)];
  }

  toggled(overlay, wanted) {
    const rest = this.chosen.filter((each) => each !== overlay);
    return [...new Set([this.base, ...rest, wanted && overlay].filter(Boolean))];
  }
}

/** An option of an overlay that has gone would be an error. */
async function optionsFor(rulesets) {
  if (!Object.keys(state.table.options).length) return {};
  const { description } = await call("rules.load", { rulesets, texts: draftTexts() });
  return Object.fromEntries(Object.entries(state.table.options).filter(([name]) => name in description.options));
}

function choices(catalogue, switchTo, setOption) {
  const { base, chosen, shipped, files } = catalogue;
  const choice = (type, name, title, checked, rulesets) => {
    const onchange = ({ target }) => switchTo(rulesets(target.checked), name);
    const input = html("input", { type, name: type, checked, "data-key": name, onchange });
    return html(
      "label.choice",
      {},
      input,
      html(
        "span",
        {},
        html("strong", {}, name),
        " ",
        title.toLowerCase() !== spaced(name) && html("span.hint", {}, title),
      ),
    );
  };
  const overlay = (name, title) =>
    choice("checkbox", name, title, chosen.includes(name), (wanted) => catalogue.toggled(name, wanted));
  const house = shipped.filter((each) => isHouseRule(each) && base && catalogue.sameGame(each.name, base));
  const option = ([name, { type, value, help }]) => {
    const onchange = ({ target }) => setOption(name, asData(type, target.value.trim()));
    return html(
      "div",
      {},
      field(spaced(name), control(type, value, { "data-key": `option ${name}`, onchange })),
      html("p.hint", {}, help),
    );
  };
  const options = Object.entries(state.rules.description.options);
  const group = (title, members) =>
    members.length > 0 && html("fieldset", {}, html("legend", {}, title), html("div.columns", {}, members));
  return [
    group(
      "Ruleset",
      shipped
        .filter((each) => !isHouseRule(each))
        .map(({ name, title }) => choice("radio", name, title, name === base, () => catalogue.withBase(name))),
    ),
    group(
      "House rules",
      house.map(({ name, title }) => overlay(name, title)),
    ),
    group(
      "Your rule files",
      files.map((file) => overlay(file, "")),
    ),
    group("Options", options.map(option)),
  ];
}

export async function showRulesDialog() {
  const listing = state.rules && (await job(() => call("file.list")));
  if (!listing) return;
  const catalogue = new Catalogue(listing);
  const content = ({ attempt, close }) => {
    const body = html("div");
    const draw = () => fill(body, choices(catalogue, switchTo, setOption));
    const switchTo = async (rulesets, picked) => {
      // Rules for another game seldom fit this board and these pieces.
      const remedy = (error) => {
        const alone = error.kind === "ScenarioError" ? rulesets : [picked];
        const blank = () => attempt(() => openBlank("16x12", { rulesets: alone, options: {} }));
        return (
          (error.kind === "ScenarioError" || !catalogue.find(picked)) &&
          button(`Start a blank board with ${picked}`, blank)
        );
      };
      await attempt(async () => changeRules({ rulesets, options: await optionsFor(rulesets) }), { stay: true, remedy });
      draw();
    };
    const setOption = async (name, value) => {
      const options = Object.fromEntries(
        Object.entries({ ...state.table.options, [name]: value }).filter(([, each]) => each !== undefined),
      );
      await attempt(() => changeRules({ options }), { stay: true });
      draw();
    };
    draw();
    return [body, html("div.row.end.sticky", {}, button("Done", close, { look: "main" }))];
  };
  await dialog("Rules", content, { wide: true });
}
