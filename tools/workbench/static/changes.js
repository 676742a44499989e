// Marks the hexes whose cost a change of rules has changed.

import { button, byId, fill, html, shape } from "./dom.js";
import { map } from "./map.js";
import { piecesAt } from "./position.js";
import { changed, on, state } from "./state.js";
import { amount, counted, figure } from "./words.js";

const SIGNS = { dearer: "↑", cheaper: "↓", "out of reach": "✕", "newly in reach": "★" };

function differences({ reach, earlierReach }) {
  return [...new Set([...earlierReach.keys(), ...reach.keys()])].flatMap((hex) => {
    const [was, now] = [earlierReach.get(hex), reach.get(hex)];
    if (was === now || !map.grid.has(hex)) return [];
    if (was === undefined || now === undefined)
      return { hex, was, how: was === undefined ? "newly in reach" : "out of reach" };
    return { hex, was, how: amount(now) > amount(was) ? "dearer" : "cheaper" };
  });
}

function oldCost({ hex, was, how }) {
  const [x, y] = map.grid.centre(hex);
  const down = piecesAt(hex).length ? -20 : how === "out of reach" ? 3 : 17.5;
  return shape(
    "text",
    { x, y: y + down, "data-hex": hex, "data-how": how },
    was === undefined ? "new" : `was ${figure(was)}`,
  );
}

function forget() {
  state.before = state.piece.earlierReach = null;
  changed("piece");
}

function draw() {
  const found = state.before && state.piece?.earlierReach ? differences(state.piece) : [];
  const groups = Object.keys(SIGNS).map((how) => [how, found.filter((each) => each.how === how)]);
  const present = groups.filter(([, group]) => group.length);
  const outlines = (group) => group.map(({ hex }) => map.grid.hexagon(hex)).join("");
  fill(
    byId("changes"),
    present.map(([how, group]) => shape("path", { d: outlines(group), "data-how": how })),
  );
  fill(byId("old-costs"), found.map(oldCost));
  const hows = new Map(found.map(({ hex, how }) => [hex, how]));
  for (const cost of byId("costs").querySelectorAll("[data-hex]")) cost.dataset.how = hows.get(cost.dataset.hex) ?? "";
  fill(
    byId("changed"),
    found.length > 0 && [
      html("strong", {}, `${counted(found.length, "hex", "hexes")} changed`),
      present.map(([how, group]) => html("span", { "data-how": how }, `${SIGNS[how]} ${group.length} ${how}`)),

      button("Clear", forget, { look: "link", "aria-label": "Clear the marks" }),
    ],
  );
}

on("piece", draw);
