// JSON-RPC over HTTP.

export class ServerError extends Error {
  constructor({ message, data }) {
    super(message);
    this.kind = data?.kind;
    this.diagnostics = data?.diagnostics?.length ? data.diagnostics : [{ message, severity: "error" }];
  }
}

/** Runs `[method, params]` pairs in order. A call that fails leaves a ServerError in its place. */
export async function batch(calls) {
  if (!calls.length) return [];
  const body = JSON.stringify(calls.map(([method, params], id) => ({ jsonrpc: "2.0", id, method, params })));
  let replies;
  try {
    const response = await fetch("rpc", { method: "POST", headers: { "Content-Type": "application/json" }, body });
    replies = response.ok ? await response.json() : { error: { message: await response.text() } };
  } catch {
    const message = "The server does not answer. Start `hexrules serve` again: your work is kept in this browser.";
    throw new ServerError({ message, data: { kind: "Silent" } });
  }
  if (!Array.isArray(replies)) throw new ServerError(replies.error);
  const results = replies.sort((a, b) => a.id - b.id).map(({ result, error }) => result ?? new ServerError(error));
  const gone = results.find((result) => result.kind === "Gone");
  if (gone) throw gone;
  return results;
}

export const failed = (result) => result instanceof ServerError;

/** Whether the server understood a call and said no, as against having stopped or forgotten us. */
export const isAnswer = (error) => failed(error) && !["Gone", "Silent"].includes(error.kind);

export function sure(result) {
  if (failed(result)) throw result;
  return result;
}

export const call = async (method, params = {}) => sure((await batch([[method, params]]))[0]);
