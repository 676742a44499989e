// Opens a shipped example, a file of the folder, a board from elsewhere, or a blank board.

import { dialog } from "./dialog.js";
import { button, field, fill, form, html } from "./dom.js";
import { job } from "./jobs.js";
import { call, ServerError } from "./rpc.js";
import { openFile } from "./rules_pane.js";
import { state } from "./state.js";
import { formerTables } from "./storage.js";
import { begin, openBlank, openSave, openScenario, recompile } from "./table.js";
import { baseName, counted, isShipped, spaced, stem } from "./words.js";

const MOST_LISTED = 100;
const KINDS = { scenario: "Scenarios", save: "Saved games", board: "Boards", rules: "Rule files" };

export async function open({ file, kind }, given) {
  if (kind === "save") return openSave(file);
  if (kind !== "rules") return openScenario(file, given);
  if (!state.rules) throw new ServerError({ message: `\`${file}\` is a rule file. Give it with --rules.` });
  if (!state.rules.files.includes(file)) await recompile({ rulesets: [...state.table.rulesets, file] });
  await openFile(file);
}

/** The server reads only its own folder, so a file from elsewhere is copied there first. */
async function bringIn(chosen) {
  const bytes = new Uint8Array(await chosen.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const { file } = await call("file.write", { file: chosen.name, base64 });
  await openScenario(file);
}

function fileLists(files, wanted, attempt) {
  const matching = files.filter(({ file }) => file.toLowerCase().includes(wanted.toLowerCase()));
  const list = (title, entries, label) =>
    entries.length > 0 && [
      html("h3", {}, title),
      html(
        "div.files",
        {},
        entries.slice(0, MOST_LISTED).map((entry) => button(label(entry.file), () => attempt(() => open(entry)))),
      ),
      entries.length > MOST_LISTED && html("p.hint", {}, "There are more. Type part of a name."),
    ];
  const own = matching.filter(({ file }) => !isShipped(file));
  return [
    list(
      "Examples",
      matching.filter(({ file, kind }) => isShipped(file) && kind === "scenario"),
      (file) => spaced(stem(file)),
    ),
    Object.entries(KINDS).map(([kind, title]) =>
      list(
        title,
        own.filter((entry) => entry.kind === kind),
        (file) => file,
      ),
    ),
  ];
}

export async function showOpenDialog() {
  const listing = await job(() => call("file.list"));
  if (!listing) return;
  const content = ({ attempt }) => {
    const lists = html("div", {}, fileLists(listing.files, "", attempt));
    const oninput = ({ target }) => fill(lists, fileLists(listing.files, target.value, attempt));
    const size = html("input.short", { value: "16x12", required: true });
    const { rulesets, options } = state.table ?? {};
    const blank = () => attempt(() => openBlank(size.value, { rulesets, options }));
    const onchange = ({ target }) => target.files.length && attempt(() => bringIn(target.files[0]));
    const former = formerTables().map((table) => {
      const label = `Go back to ${table.file ? baseName(table.file) : "a new board"}, ${counted(table.played, "step")} in`;
      return button(label, () => attempt(() => begin(table)));
    });
    return [
      html("input", {
        type: "search",
        placeholder: "Find a file",
        "aria-label": "Find a file",
        autofocus: true,
        oninput,
      }),
      lists,
      listing.truncated && html("p.hint", {}, "This folder has too many files to list them all."),
      former.length > 0 && [html("h3", {}, "Left unsaved"), html("div.files", {}, former)],
      html("h3", {}, "Another board"),
      field(
        "A MegaMek or VASL board from elsewhere, to copy into this folder",
        html("input", { type: "file", onchange }),
      ),
      rulesets &&
        form(blank, html("div.row", {}, field("Columns x rows", size), html("button", {}, "New blank board"))),
    ];
  };
  await dialog("Open", content, { wide: true });
}
