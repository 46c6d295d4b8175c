// Asking the server, and telling the person when it is slow or has failed.

import { $ } from "../viewer/drawing.js";

const PATIENCE = 700; // milliseconds
const GONE = 410;
const STOPPED =
  "The server is not answering. Your game is saved: run gofish-lab play --web again, and use " +
  "the address that it prints.";

export class ServerError extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

let pending = 0;

async function explainWait() {
  const status = await fetch("status").then(
    (reply) => reply.json(),
    () => ({}),
  );
  const words = status.is_compiling
    ? "Compiling for this machine. It takes some seconds, on first use."
    : "Thinking…";
  if (pending && $("waiting").textContent !== words) $("waiting").textContent = words;
}

/** With a `body`, it is a POST. */
export async function request(path, body) {
  const timer = setInterval(explainWait, PATIENCE);
  pending += 1;
  try {
    const reply = await fetch(path, body && { method: "POST", body: JSON.stringify(body) });
    if (!reply.ok) throw new ServerError(await reply.text(), reply.status);
    return await reply.json();
  } catch (error) {
    throw error instanceof ServerError ? error : new ServerError(STOPPED);
  } finally {
    clearInterval(timer);
    pending -= 1;
    if (!pending) $("waiting").textContent = "";
  }
}

export function showProblem(words, status) {
  $("retry").hidden = status === GONE;
  $("problem").hidden = !words;
  $("problem-words").textContent = words;
}
