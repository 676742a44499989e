// Keeps the work in the browser. Each draft has a key of its own, so that two tabs lose none of each other's.

import { clearNotice, notice } from "./notices.js";
import { state } from "./state.js";

const MOST_FORMER = 5;

let draftPrefix, tableKey;
const unkept = new Set();

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function write(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unkept.delete(key);
    if (!unkept.size) clearNotice("storage");
  } catch {
    unkept.add(key);
    notice("storage", "This browser cannot keep your work. Save it before you reload or leave.");
  }
}

function keys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/** Drafts belong to the folder, and a table to the folder and the command line. Returns the table, if one was kept. */
export function recall(hello) {
  const folder = JSON.stringify(hello.folder);
  draftPrefix = `hexrules 1 ${folder} draft `;
  tableKey = `hexrules 1 ${folder} table ${JSON.stringify(hello.start)}`;
  for (const key of keys().filter((each) => each.startsWith(draftPrefix))) {
    const draft = read(key);
    if (typeof draft?.text === "string") state.drafts.set(key.slice(draftPrefix.length), draft);
  }
  addEventListener("beforeunload", (event) => unkept.size && event.preventDefault());
  Object.assign(state.view, read(`${tableKey} view`));
  return read(tableKey);
}

export const keepTable = () => write(tableKey, state.table);
export const keepView = () => write(`${tableKey} view`, state.view);
export const keepDraft = (file) => write(draftPrefix + file, state.drafts.get(file));

/** The unsaved tables that others have replaced, newest first. A table is known by its seed. */
export const formerTables = () => (read(`${tableKey} former`) ?? []).filter(({ seed }) => seed !== state.table?.seed);

export function keepFormer(table) {
  const others = formerTables().filter(({ seed }) => seed !== table.seed);
  write(`${tableKey} former`, [table, ...others].slice(0, MOST_FORMER));
}
