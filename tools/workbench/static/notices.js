// Messages over the map, and how an error of the server's reads.

import { button, byId, fill, folded, html } from "./dom.js";
import { baseName } from "./words.js";

const shown = new Map();
const draw = () => fill(byId("notices"), [...shown.values()]);

/** Text with its `quoted` words set as code. */
export const prose = (text) => text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part));

export function problemText({ message, hint, file, line }, withPlace = true) {
  const place = withPlace && file && html("span.place", {}, `${baseName(file)}${line ? `:${line}` : ""} `);
  return [place, prose(message), hint && html("span.hint", {}, " ", prose(hint))];
}

export function problemList(diagnostics, most = 4) {
  const lines = diagnostics.map((problem) => html("p", {}, problemText(problem)));
  const rest = lines.splice(most);
  return [lines, rest.length > 0 && folded("more", `And ${rest.length} more`, rest)];
}

/** Shows text or elements. A notice replaces the last one of its topic. */
export function notice(topic, content, { good = false } = {}) {
  const element = html(
    good ? "div.notice.good" : "div.notice",
    {},
    html("span.sign", { "aria-hidden": true }, good ? "✓" : "!"),
    html("div", {}, typeof content === "string" ? prose(content) : content),
    button("×", () => clearNotice(topic), { look: "quiet", "aria-label": "Dismiss" }),
  );
  shown.set(topic, element);
  draw();
  if (good) setTimeout(() => shown.get(topic) === element && clearNotice(topic), 4000);
}

export function clearNotice(topic) {
  if (shown.delete(topic)) draw();
}
