// The texts of rule files: as they are on disk, and as they have been edited since.

import { call, isAnswer } from "./rpc.js";
import { changed, state } from "./state.js";
import { keepDraft } from "./storage.js";
import { isShipped } from "./words.js";

const onDisk = new Map();

async function readFromDisk(file) {
  const found = await call("file.read", { file }).catch((error) => {
    if (!isAnswer(error)) throw error;
  });
  onDisk.set(file, found);
  return found;
}

/** A saved game brings its own copies of its rule files. */
export async function textOf(file) {
  const written = (await readFromDisk(file))?.text;
  return state.drafts.get(file)?.text ?? state.table.save?.texts[file] ?? written;
}

export const exists = async (file) => state.drafts.has(file) || Boolean(await readFromDisk(file));

export function setDraft(file, text) {
  const { stamp } = state.drafts.get(file) ?? onDisk.get(file) ?? {};
  if (text === onDisk.get(file)?.text && !state.table.save) state.drafts.delete(file);
  else state.drafts.set(file, { text, stamp });
  keepDraft(file);
  changed("drafts");
}

export function dropDraft(file) {
  state.drafts.delete(file);
  keepDraft(file);
  changed("drafts");
}

/** Without `force`, the server refuses to write over a file that has changed since the draft was begun. */
export async function saveDraft(file, force) {
  const { text, stamp } = state.drafts.get(file);
  const written = await call("file.write", { file, text, force, ...(stamp && { stamp }) });
  onDisk.set(file, { text, stamp: written.stamp });
  const latest = state.drafts.get(file).text;
  state.drafts.set(file, { text: latest, stamp: written.stamp });
  if (state.table.save) state.table.save.texts[file] = text;
  if (latest === text) dropDraft(file);
  else keepDraft(file);
}

/** Whether another program has changed a file that the rules use. */
export async function changedOnDisk() {
  for (const file of state.rules.files.filter((each) => !isShipped(each) && !state.drafts.has(each))) {
    if (state.table.compiled.texts[file] !== (await textOf(file))) return true;
  }
  return false;
}
