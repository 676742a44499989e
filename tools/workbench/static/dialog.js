// A modal dialog, which shows the errors of what it sets going.

import { button, fill, html } from "./dom.js";
import { queued } from "./jobs.js";
import { problemList } from "./notices.js";
import { failed } from "./rpc.js";

/**
 * `content({close, attempt})` returns the elements. `attempt(work, {stay, remedy})` runs a job and closes the dialog
 * if it works; if not, it shows the error with whatever `remedy(error)` returns. Resolves once the dialog has closed.
 */
export function dialog(title, content, { wide = false } = {}) {
  const errors = html("div.fault", { role: "alert" });
  const element = html(wide ? "dialog.wide" : "dialog", { "aria-label": title });
  const close = () => element.close();
  const attempt = async (work, { stay = false, remedy } = {}) => {
    try {
      await queued(work);
      fill(errors);
      if (!stay) close();
    } catch (error) {
      fill(errors, failed(error) ? problemList(error.diagnostics) : error.message, remedy?.(error));
    }
  };
  const heading = html(
    "div.heading",
    {},
    html("h2", {}, title),
    button("×", close, { look: "quiet", "aria-label": "Close" }),
  );
  element.append(heading, html("div.body", {}, content({ close, attempt })), errors);
  document.body.append(element);
  element.showModal();
  return new Promise((resolve) => element.addEventListener("close", () => resolve(element.remove())));
}
