// Builds elements. A string always becomes a text node, so nobody's words can become markup.

export const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function dressed(element, attributes, children) {
  element.append(...present(children));
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "value" && element.matches("input, select")) element.value = value ?? "";
    else if (name.startsWith("aria-") || (value !== false && value != null)) {
      element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
    }
  }
  return element;
}

/** `html("p.note", {title: "x"}, "text")`. A `data-key` keeps an element's focus and unfolding through `fill`. */
export function html(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = dressed(document.createElement(tag), attributes, children);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export const shape = (tag, attributes, ...children) =>
  dressed(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export function button(label, onclick, { look, ...attributes } = {}) {
  const key = typeof label === "string" ? label : null;
  return html(look ? `button.${look}` : "button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

export const field = (label, control) => html("label.field", {}, html("span", {}, label), control);

/** `choices` are values, or pairs of a value and its label. */
export function select(choices, attributes) {
  const pairs = choices.map((choice) => (Array.isArray(choice) ? choice : [choice, choice]));
  return html(
    "select",
    attributes,
    pairs.map(([value, label]) => html("option", { value }, label)),
  );
}

export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return html("form", { onsubmit }, children);
}

export const folded = (key, summary, ...children) =>
  html("details", { "data-key": key }, html("summary", { "data-key": `${key} summary` }, summary), children);

/** Replaces what an element holds. If the focused control is gone for good, the map takes the focus. */
export function fill(element, ...children) {
  const keyed = (key) => element.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const unfolded = [...element.querySelectorAll("details[open][data-key]")];
  element.replaceChildren(...present(children));
  for (const details of unfolded) keyed(details.dataset.key)?.setAttribute("open", "");
  if (focused) {
    const heir = element.contains(focused) ? focused : keyed(focused.dataset.key ?? "");
    (heir && !heir.disabled ? heir : byId("map")).focus({ preventScroll: true });
  }
}

/** An SVG document from the drawing, as an element. */
export function picture(source) {
  const element = document.adoptNode(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  element.setAttribute("aria-hidden", "true");
  return element;
}

/** Says something to those who use a screen reader. */
export function announce(text) {
  byId("spoken").textContent = text;
}
