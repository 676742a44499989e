// How values from the server read on the page.

const PARTS = { "1/2": "½", "1/3": "⅓", "2/3": "⅔", "1/4": "¼", "3/4": "¾" };

export const spaced = (name) => String(name).replaceAll("_", " ");
export const baseName = (file) =>
  file
    .replace(/^shipped:/, "")
    .split("/")
    .at(-1);
export const stem = (file) => baseName(file).replace(/\.[^.]*$/, "");
export const isShipped = (file) => file.startsWith("shipped:");
export const counted = (count, one, many = `${one}s`) => `${count} ${count === 1 ? one : many}`;

/** A number of the protocol, which may be text such as "3/2". */
export function amount(number) {
  const [top, bottom = 1] = String(number).split("/").map(Number);
  return top / bottom;
}

export function figure(number) {
  const [, top, bottom] = /^(\d+)\/(\d+)$/.exec(number) ?? [];
  if (!top) return String(number).replace(/^-/, "−");
  const [whole, part] = [Math.floor(top / bottom), `${top % bottom}/${bottom}`];
  return PARTS[part] ? `${whole || ""}${PARTS[part]}` : `${whole || ""} ${part}`.trim();
}

export function percent(chance) {
  const share = 100 * amount(chance);
  if (share > 0 && share < 1) return "<1%";
  return share > 99 && share < 100 ? ">99%" : `${Math.round(share)}%`;
}

export function spoken(value) {
  if (value === null || value === undefined) return "none";
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (Array.isArray(value)) return value.map(spoken).join(", ") || "none";
  if (typeof value !== "object") return String(value);
  return spoken(
    Object.entries(value)
      .filter(([, item]) => item)
      .map(([key, item]) => `${key} ${spoken(item)}`),
  );
}

/** An order without the name of the piece that takes it. */
export const deed = (order, piece) => (order.startsWith(`${piece} `) ? order.slice(piece.length + 1) : order);
