// Playing a game: the person's asks, and the bots' at their pace. The server knows the rules.

import { $ } from "../viewer/drawing.js";
import { playEffects } from "./effects.js";
import { focusInSight, isInSight } from "./focus.js";
import { listenToKeys } from "./keys.js";
import { showResult } from "./result.js";
import { request, showProblem } from "./server.js";
import { settings } from "./settings.js";
import { drawTable, lastAsk, markChoices, rankButtons, seatButtons } from "./table.js";

const PAUSES = { slow: 2400, normal: 1300, fast: 450, instant: 0 }; // milliseconds
const MOVED_ON = 409;

// The open game, or null. A reply for one that has since been closed is dropped.
let game = null;

export function closeGame() {
  clearTimeout(game?.timer);
  game = null;
}

export async function openGame(id, reveal) {
  const opened = { id, table: null, picked: null, hint: null, isBusy: true, skips: false };
  game = opened;
  const table = await request(`games/${id}/open`, {});
  if (game !== opened) return;
  game.isBusy = false;
  reveal();
  show(table);
}

const announce = (...sentences) => $("announcer").replaceChildren(sentences.join(" "));

function show(table, notice = "") {
  const before = game.table;
  const isNext = before && table.asks > before.asks;
  const fresh = isNext ? before.log.length : lastAsk(table);
  const lines = table.log.slice(fresh);
  const hadFocus =
    !before ||
    document.activeElement === document.body ||
    $("felt").contains(document.activeElement);
  const wasInSight = !before || isInSight(document.activeElement);
  Object.assign(game, { table, picked: null, hint: null, skips: game.skips && table.mover > 0 });
  // A finished daily deal has an id of its own, as there may be other attempts.
  if (table.id !== game.id) history.replaceState(null, "", `#game/${table.id}`);
  drawTable(table, fresh, { pick, ask });
  showResult(table);
  showProblem("");
  offer(notice);
  announce(
    ...lines.map((line) => line.words),
    table.result?.words ?? "",
    table.mover === 0 ? $("prompt").textContent : "",
  );
  if (isNext) playEffects(lines, table.result);
  if (hadFocus) focusNext(wasInSight);
  awaitBots();
}

/** Somebody who has scrolled away to read is brought back only if they play by keyboard. */
function focusNext(wasInSight) {
  const { result, mover } = game.table;
  const next = result ? $("outcome") : mover ? $("skip") : rankButtons()[0];
  const hasMoved = next !== document.activeElement;
  next.focus({ preventScroll: true });
  if (wasInSight || (hasMoved && next.matches(":focus-visible"))) focusInSight(next);
}

/** Say what the person can do now. */
function offer(notice = "") {
  const { table, picked, hint } = game;
  let words = hint?.words ?? "Your turn: pick a rank from your hand.";
  if (picked !== null) words = `Ask whom for ${table.ranks[picked].plural}?`;
  if (picked === hint?.rank) words += ` The hint is ${table.players[hint.seat].label}.`;
  if (table.mover) words = `${table.players[table.mover].label} is to ask.`;
  $("prompt").textContent = notice || words;
  markChoices(table, picked, hint);
}

function tell(notice) {
  offer(notice);
  announce($("prompt").textContent);
}

function awaitBots() {
  clearTimeout(game.timer);
  if (!game.table.mover) return;
  const skips = game.skips || settings.pace === "instant";
  game.timer = setTimeout(() => send("bots", { skips }, show), skips ? 0 : PAUSES[settings.pace]);
}

/** One request at a time. It names the position that it is for, so it cannot be played twice. */
async function send(action, body, use) {
  const asking = game;
  if (asking.isBusy) return;
  asking.isBusy = true;
  $("felt").ariaBusy = true;
  try {
    const reply = await request(`games/${game.id}/${action}`, { ...body, asks: game.table.asks });
    if (game === asking) use(reply);
  } catch (error) {
    if (game !== asking) return;
    if (error.status !== MOVED_ON) throw error;
    const table = await request(`games/${game.id}/look`, {});
    const notice = action === "ask" ? `${error.message} Your ask was not made.` : "";
    if (game === asking) show(table, notice);
  } finally {
    asking.isBusy = false;
    $("felt").ariaBusy = false;
  }
}

const rankButton = (rank) => $("own").querySelector(`[data-rank="${rank}"]`);

function pick(rank) {
  if (game.table.mover !== 0) return;
  game.picked = rank;
  tell();
  const hinted = rank === game.hint?.rank && seatButtons()[game.hint.seat - 1];
  focusInSight(hinted || seatButtons().find((button) => button.ariaDisabled === "false"));
}

function putBack() {
  if (game.table.mover !== 0) return;
  focusInSight(rankButton(game.picked));
  game.picked = null;
  tell();
}

/** Pick a typed rank, and go to any `opponent` typed after it. If it is not held, pick none. */
function pickByName(name, opponent = null) {
  const { ranks, hand, mover } = game.table;
  if (mover !== 0) return;
  const rank = ranks.findIndex((each) => each.name === name);
  game.picked = hand[rank] ? rank : null;
  if (hand[rank]) {
    tell();
    focusInSight(opponent ?? rankButton(rank));
    return;
  }
  if (name === "1" && !opponent) tell("Type A for aces, or 10 for tens.");
  else tell(`You hold no ${ranks[rank]?.plural ?? "such rank"}. Pick a rank from your hand.`);
  focusInSight($("prompt")); // where Enter does nothing
}

function ask(seat) {
  const { table, picked } = game;
  if (table.mover !== 0) return;
  if (picked === null) tell("First pick a rank from your hand.");
  else if (table.legal[seat][picked]) send("ask", { seat, rank: picked }, show);
  else tell(`Under these rules you may not ask ${table.players[seat].label} now.`);
}

function hint() {
  if (game.table.mover !== 0) return;
  putBack(); // Or the hinted opponent would be asked for that rank.
  send("hint", {}, (found) => {
    game.hint = found;
    tell();
    if (game.picked === null) focusInSight(rankButton(found.rank));
  });
}

function skip() {
  game.skips = game.table.mover > 0;
  if (game.skips) focusInSight($("skip"));
  awaitBots();
}

// By the second click of a double click, the table has changed under the pointer.
for (const part of [$("opponents"), $("controls")]) {
  part.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
}
$("hint").onclick = hint;
$("skip").onclick = skip;
$("set-pace").addEventListener("change", () => game?.table && awaitBots());
listenToKeys(() => game?.table, { hint, skip, pickByName, putBack });

// Another tab or the terminal may have played on while this one was out of sight.
window.onfocus = async () => {
  const looking = game;
  if (game?.table?.mover !== 0 || game.isBusy) return;
  const seen = game.table;
  const table = await request(`games/${game.id}/look`, {});
  if (game === looking && game.table === seen && !game.isBusy && table.asks !== seen.asks)
    show(table);
};
