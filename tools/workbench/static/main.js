// Starts the page, and wires its header.

import "./map.js";
import "./changes.js";
import "./log.js";
import "./piece_card.js";
import "./ruling_card.js";
import "./turn_bar.js";

import { byId, fill, html } from "./dom.js";
import { job, onRestart } from "./jobs.js";
import { notice, problemList } from "./notices.js";
import { open, showOpenDialog } from "./open_dialog.js";
import { call, isAnswer } from "./rpc.js";
import { showRulesDialog } from "./rules_dialog.js";
import { saveRules, showSaveDialog } from "./save_dialog.js";
import { on, state } from "./state.js";
import { keepFormer, recall } from "./storage.js";
import { followFile, openBlank, resume } from "./table.js";
import { showHelp } from "./welcome.js";
import { baseName } from "./words.js";

const FIRST_EXAMPLE = { file: "shipped:examples/ambush.yaml", kind: "scenario" };

async function resumeOrPutAside(table) {
  try {
    await resume(table);
  } catch (error) {
    if (isAnswer(error)) keepFormer(table);
    throw error;
  }
}

async function start() {
  const hello = await call("server.hello", { protocol: 1 });
  const kept = recall(hello);
  const { file, rulesets, options } = hello.start;
  const kindOf = async () => (await call("file.list")).files.find((entry) => entry.file === file)?.kind;
  const ways = [
    kept && (() => resumeOrPutAside(kept)),
    file && (async () => open({ file, kind: await kindOf() }, { rulesets, options })),
    !file && (() => open(FIRST_EXAMPLE, { rulesets, options })),
    rulesets.length > 0 && (() => openBlank("16x12", { rulesets, options })),
    () => open(FIRST_EXAMPLE),
  ];
  // The page is never left empty: if one way in fails, it says why and tries the next.
  for (const way of ways.filter(Boolean)) {
    try {
      return await way();
    } catch (error) {
      if (!isAnswer(error)) throw error;
      const isExpected = !kept && !file && error.kind === "ScenarioError";
      if (!isExpected) notice("start", problemList(error.diagnostics));
    }
  }
}

function drawHeader() {
  const { file, unsavedSetUp } = state.table;
  const name = file ? baseName(file) : "New board";
  document.title = `${name} · hexrules`;
  fill(byId("table-name"), name, (unsavedSetUp || state.drafts.size > 0) && html("span.unsaved", {}, "unsaved"));
  const names = state.rules.description.rulesets.map((each) => each.name).join(" + ");
  fill(byId("choose-rules"), html("span.caption", {}, "Rules"), html("strong", {}, names), " ▾");
  byId("choose-rules").setAttribute("aria-label", `Switch rules, now ${names}`);
}

function onKey(event) {
  if (document.querySelector("dialog[open]") || !state.table) return;
  if ((event.ctrlKey || event.metaKey) && event.key === "s") {
    if (state.drafts.size) saveRules();
    else showSaveDialog();
  } else if (event.altKey && !event.ctrlKey && event.code === "KeyM") byId("map").focus();
  else if (event.altKey && !event.ctrlKey && event.code === "KeyR") {
    if (!state.view.editing) byId("toggle-editor").click();
    job(() => document.querySelector(".cm-content").focus());
  } else return;
  event.preventDefault();
}

for (const [id, show] of Object.entries({
  open: showOpenDialog,
  save: showSaveDialog,
  "choose-rules": showRulesDialog,
  help: showHelp,
})) {
  byId(id).addEventListener("click", () => show());
}
addEventListener("keydown", onKey);
on("game drafts", drawHeader);
onRestart(() => resume(state.table));
job(start);
job(() => state.table && followFile());
addEventListener("focus", () => job(() => state.table && followFile()));
