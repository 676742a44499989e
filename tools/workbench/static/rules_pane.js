// The rule editor's pane: which file it shows, its errors, and its examples.

import { dialog } from "./dialog.js";
import { button, byId, fill, html, select } from "./dom.js";
import { changedOnDisk, dropDraft, setDraft, textOf } from "./drafts.js";
import { Editor } from "./editor.js";
import { askForHouseRule, copyOfShipped } from "./house_rule.js";
import { afterPause, job } from "./jobs.js";
import { learn } from "./language.js";
import { clearNotice, notice, problemText } from "./notices.js";
import { call } from "./rpc.js";
import { saveRules } from "./save_dialog.js";
import { asked, on, state } from "./state.js";
import { keepView } from "./storage.js";
import { recompile } from "./table.js";
import { baseName, counted, isShipped } from "./words.js";

let examples = null;
let learned = null;

const compileSoon = afterPause(250, recompile);
const editor = new Editor((file, text) => {
  setDraft(file, text);
  compileSoon();
});

const ownFiles = () =>
  [
    ...new Set([
      ...state.table.rulesets.toReversed(),
      ...state.rules.files,
      ...state.problems.map(({ file }) => file ?? ""),
    ]),
  ].filter((file) => !isShipped(file) && /\.(rules|csv)$/i.test(file));

async function learnWords() {
  if (learned === state.rules) return;
  learn((await call("rules.names", { rules: state.rules.rules })).names);
  learned = state.rules;
}

/** For use inside a job. */
export async function openFile(file) {
  await learnWords();
  const text = await textOf(file);
  if (text === undefined) return notice("job", `The file \`${file}\` cannot be read.`);
  if (file !== editor.file) examples = null;
  editor.show(file, state.drafts.get(file)?.text ?? text, isShipped(file));
  Object.assign(state.view, { file, editing: true });
  keepView();
  draw();
  await runOwnExamples();
}

export function showSource(file, line, column) {
  return job(async () => {
    await openFile(file);
    if (editor.file === file) editor.goTo(line, column);
  });
}

async function runExamples(file) {
  examples = (await call("rules.test", { rules: state.rules.rules, file })).examples;
  draw();
}

async function runOwnExamples() {
  const { file, editing } = state.view;
  if (editing && !state.problems.length && !isShipped(file) && state.rules.files.includes(file))
    await runExamples(file);
}

/** Writes the ruling on some orders into the player's own file, which is begun if there is none. */
export async function addExample(orders) {
  const own = () =>
    [state.view.file, ...ownFiles()].find((file) => ownFiles().includes(file) && file.endsWith(".rules"));
  if (!own()) await askForHouseRule({ blank: true });
  if (!own()) return;
  return job(async () => {
    const file = own();
    const { text } = await call("game.example", asked({ orders }));
    await openFile(file);
    // Titles must differ, or a failure could not be traced.
    const titles = editor.view.state.doc.toString();
    const [, title] = /^example "(.*)":$/m.exec(text);
    let free = title;
    for (let number = 2; titles.includes(`example "${free}":`); number++) free = `${title} (${number})`;
    editor.append(text.replace(`"${title}"`, () => `"${free}"`));
  });
}

function discard(file) {
  dialog("Discard the changes?", ({ close, attempt }) => [
    html("p", {}, `Your unsaved text of ${file} will be lost.`),
    html(
      "div.row.end",
      {},
      button("Keep it", close),
      button("Discard", () =>
        attempt(async () => {
          dropDraft(file);
          const isGone = (await textOf(file)) === undefined;
          const others = state.table.rulesets.filter((each) => each !== file);
          const bases = state.rules.description.rulesets.map((each) => each.file).filter((each) => each !== file);
          await recompile(isGone ? { rulesets: others.length ? others : bases } : {});
          await openFile(isGone ? usualFile(file) : file);
        }),
      ),
    ),
  ]);
}

const usualFile = (except) =>
  ownFiles().find((file) => file !== except) ?? state.rules.description.rulesets.at(-1).file;

function drawFileBar() {
  const { file } = state.view;
  const label = (each) => [each, `${each.replace("shipped:", "")}${state.drafts.has(each) ? " (unsaved)" : ""}`];
  const files = [...new Set([...ownFiles(), ...state.drafts.keys(), ...state.rules.files, file])];
  const onchange = ({ target }) => job(() => openFile(target.value));
  const isCopyable = isShipped(file) && /^shipped:(house|examples)\//.test(file);
  fill(
    byId("file-bar"),
    select(files.map(label), { value: file, "aria-label": "Rule file", "data-key": "file", onchange }),
    button("New house rule", () => askForHouseRule(), { look: isShipped(file) ? "main" : null }),
  );
  fill(
    byId("editor-bar"),
    button("Run examples", () => job(() => runExamples(file)), {
      disabled: state.problems.length > 0 || !state.rules.files.includes(file),
    }),
    html("span.gap"),
    isShipped(file) && html("span.hint", {}, "Shipped, so read-only"),
    isCopyable && button("Edit a copy", () => copyOfShipped(file)),
    state.drafts.has(file) && button("Discard", () => discard(file)),
    !isShipped(file) && button("Save rules", () => saveRules(), { disabled: !state.drafts.size, title: "Ctrl+S" }),
  );
}

function finding(problem, sign = problem.severity === "warning" ? "⚠" : "✕") {
  const place =
    problem.file?.match(/\.(rules|csv)$/i) &&
    `${problem.file === editor.file ? "line " : `${baseName(problem.file)}:`}${problem.line || 1}`;
  const link = place && button(place, () => showSource(problem.file, problem.line, problem.column), { look: "link" });
  return html(
    "li",
    { "data-sign": sign },
    html("span.sign", {}, sign),
    html("span", {}, link, " ", problemText(problem, false)),
  );
}

function exampleFindings() {
  const passed = examples.filter(({ ok }) => ok).length;
  const summary = examples.length
    ? `${passed} of ${counted(examples.length, "example")} passed.`
    : "No examples yet. Point at a hex and choose Make an example.";
  return [
    finding({ message: summary }, examples.length ? (passed < examples.length ? "✕" : "✓") : "·"),
    examples.flatMap(({ title, problems }) =>
      problems.map((each) => finding({ ...each, message: `“${title}”: ${each.message}` })),
    ),
  ];
}

function draw() {
  const { problems, rules, view } = state;
  byId("rules-pane").hidden = !view.editing;
  byId("toggle-editor").setAttribute("aria-pressed", view.editing);
  if (problems.length && !view.editing) {
    notice("rules", ["The map shows the last rules that worked. ", button("See the errors", toggle, { look: "link" })]);
  } else clearNotice("rules");
  if (!view.editing || editor.file === null) return;
  const found = problems.length ? problems : (rules.warnings ?? []);
  editor.mark([...found, ...(examples ?? []).flatMap((example) => example.problems)]);
  drawFileBar();
  const isUsed = rules.files.includes(view.file);
  const status = problems.length ? "The map shows the last rules that worked." : "The map follows these rules.";
  const use = () => job(() => recompile({ rulesets: [...state.table.rulesets, view.file] }));
  fill(
    byId("findings"),
    html(
      "ul",
      { role: "status" },
      isUsed || problems.length
        ? finding({ message: status }, problems.length ? "·" : "✓")
        : html(
            "li",
            {},
            html("span.sign", {}, "·"),
            html("span", {}, "This file is not in use. ", button("Use it", use, { look: "link" })),
          ),
      found.map((problem) => finding(problem)),
      examples && exampleFindings(),
    ),
  );
}

function toggle() {
  if (!state.rules) return;
  if (!state.view.editing)
    return job(() => openFile(state.problems.find(({ file }) => ownFiles().includes(file))?.file ?? usualFile()));
  state.view.editing = false;
  keepView();
  draw();
}

const afterCompiling = afterPause(0, async () => {
  if (!state.view.editing) return;
  const { file } = state.view;
  const isKnown = state.rules.files.includes(file) || ownFiles().includes(file) || state.drafts.has(file);
  if (!isKnown || editor.file === null) return openFile(isKnown ? file : usualFile());
  await learnWords();
  await runOwnExamples();
});

on("rules", () => {
  examples = null;
  draw();
  afterCompiling();
});
on("drafts", () => state.view.editing && editor.file !== null && drawFileBar());

byId("toggle-editor").addEventListener("click", toggle);

// Some players keep their own editor open beside the page.
addEventListener("focus", () => {
  if (!state.rules) return;
  job(async () => {
    if (!(await changedOnDisk())) return;
    await recompile();
    if (state.view.editing) await openFile(state.view.file);
  });
});
