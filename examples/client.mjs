// A host in another language: it starts `hexrules serve --stdio`, and drives a truck across a small board.
//
//     node examples/client.mjs [COMMAND ...]      COMMAND starts hexrules, such as `python -m hexrules`
import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export class Hexrules {
  #server;
  #waiting = new Map();
  #lastId = 0;
  #ended = null;

  constructor([program, ...args] = ["hexrules"]) {
    this.#server = spawn(program, [...args, "serve", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
    createInterface({ input: this.#server.stdout }).on("line", (line) => this.#settle(JSON.parse(line)));
    this.#server.on("error", (error) => this.#end(error));
    this.#server.on("close", () => this.#end(new Error("hexrules has stopped.")));
    this.#server.stdin.on("error", (error) => this.#end(error));
  }

  /** Resolves with the result, or rejects with an Error that has the protocol's `code` and `data`. */
  call(method, params = {}) {
    if (this.#ended) return Promise.reject(this.#ended);
    const id = ++this.#lastId;
    this.#server.stdin.write(JSON.stringify({ jsonrpc: "2.0", id, method, params }) + "\n");
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  close() {
    this.#server.stdin.end();
  }

  #settle({ id, result, error }) {
    // Replies come in order, so one to a message that could not be read belongs to the oldest call.
    id ??= this.#waiting.keys().next().value;
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) reject(Object.assign(new Error(error.message), error));
    else resolve(result);
  }

  #end(error) {
    this.#ended ??= error;
    for (const { reject } of this.#waiting.values()) reject(this.#ended);
    this.#waiting.clear();
  }
}

/** A cost or chance is an integer, or an exact fraction such as "3/2". */
export function toNumber(exact) {
  const [above, below = 1] = String(exact).split("/");
  return above / below;
}

async function drive(hexrules) {
  await hexrules.call("server.hello", { protocol: 1 });
  const { rules } = await hexrules.call("rules.load", { rulesets: ["asl"] });
  const scenario = {
    game: { phase: "movement" },
    board: { size: "8x3", hexes: { "D0..D3": "brush" }, hexsides: { "A2-B1-C2-D1": "road" } },
    pieces: { truck: { counter: "opel_blitz", side: "german", hex: "A2", facing: "E" } },
  };
  const { game } = await hexrules.call("game.new", { rules, scenario, seed: 1 });

  const { hexes } = await hexrules.call("game.reach", { game, piece: "truck" });
  const cheapest = Object.values(hexes).sort((a, b) => toNumber(a.cost) - toNumber(b.cost));
  const route = cheapest.find(({ hex }) => hex.startsWith("F"));
  for (const order of route.orders) {
    const { cost, terms } = await hexrules.call("game.apply", { game, order, side: "german" });
    console.log(`${order}: ${cost} (${terms.map((term) => term.rule).join(", ")})`);
  }

  try {
    await hexrules.call("game.apply", { game, order: "truck stop", side: "neutral" });
  } catch (error) {
    if (error.data?.kind !== "Refused") throw error;
    console.log(`Refused: ${error.message}`);
  }
  const { pieces } = await hexrules.call("game.position", { game, side: "german" });
  console.log(`The truck is in ${pieces.truck.attributes.hex}, for ${route.cost} MP.`);
}

if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const hexrules = new Hexrules(process.argv.length > 2 ? process.argv.slice(2) : undefined);
  await drive(hexrules).finally(() => hexrules.close());
}
