// CodeMirror, with one document and undo history a file.

import { byId } from "./dom.js";
import { ruleLanguage } from "./language.js";
import * as cm from "./vendor/codemirror.js";

export class Editor {
  constructor(onEdit) {
    this.onEdit = onEdit;
    this.file = null;
    this.states = new Map();
    this.view = new cm.EditorView({ parent: byId("editor"), state: this.stateFor("", true) });
  }

  stateFor(doc, readOnly) {
    const keys = [
      { key: "Tab", run: cm.acceptCompletion },
      cm.indentWithTab,
      ...cm.closeBracketsKeymap,
      ...cm.defaultKeymap,
      ...cm.historyKeymap,
      ...cm.searchKeymap,
      ...cm.lintKeymap,
    ];
    const extensions = [
      cm.EditorView.cspNonce.of(document.querySelector("meta[name=csp-nonce]").content),
      cm.EditorView.contentAttributes.of({ "aria-label": "Rules. Escape then Tab leaves the editor." }),
      cm.EditorState.readOnly.of(readOnly),
      cm.lineNumbers(),
      cm.lintGutter(),
      cm.history(),
      cm.drawSelection(),
      cm.highlightActiveLine(),
      cm.bracketMatching(),
      cm.closeBrackets(),
      cm.autocompletion({ icons: false }),
      cm.search(),
      cm.indentUnit.of("    "),
      cm.syntaxHighlighting(cm.classHighlighter),
      cm.keymap.of(keys),
      ruleLanguage(),
      // A chart is unreadable once its rows wrap.
      /^\s*\|.{60}/m.test(doc) ? [] : cm.EditorView.lineWrapping,
      cm.EditorView.updateListener.of(
        (update) => update.docChanged && this.onEdit(this.file, update.state.doc.toString()),
      ),
    ];
    return cm.EditorState.create({ doc, extensions });
  }

  show(file, text, readOnly) {
    if (this.file !== null) this.states.set(this.file, this.view.state);
    const kept = this.states.get(file);
    const isCurrent = kept?.doc.toString() === text;
    if (!(isCurrent && file === this.file)) this.view.setState(isCurrent ? kept : this.stateFor(text, readOnly));
    this.file = file;
  }

  line(number) {
    const { doc } = this.view.state;
    return doc.line(Math.min(Math.max(1, number), doc.lines));
  }

  goTo(number, column = 1) {
    const line = this.line(number);
    const anchor = Math.min(line.to, line.from + Math.max(0, column - 1));
    this.view.dispatch({ selection: { anchor }, effects: cm.EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }

  append(text) {
    const { doc } = this.view.state;
    const from = doc.toString().trimEnd().length;
    const changes = { from, to: doc.length, insert: `\n\n${text.trim()}\n` };
    this.view.dispatch({ changes, selection: { anchor: from + changes.insert.length }, scrollIntoView: true });
  }

  mark(problems) {
    const marks = problems
      .filter((problem) => problem.file === this.file && problem.line)
      .map(({ line: number, column, length, severity, message, hint }) => {
        const line = this.line(number);
        const from = Math.min(line.to, line.from + (column ? column - 1 : line.text.search(/\S|$/)));
        const to = column ? Math.min(line.to, from + length) : line.to;
        return { from, to, severity, message: hint ? `${message} ${hint}` : message };
      });
    this.view.dispatch(cm.setDiagnostics(this.view.state, marks));
  }
}
