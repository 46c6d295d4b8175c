// Stepping through a recorded game. The place is kept in the address, so a reload stays there.

import {
  $,
  cardsFaceDown,
  cardsFaceUp,
  counted,
  fact,
  fillLog,
  knowledge,
  make,
  ranksOf,
  seat,
} from "./drawing.js";

const game = JSON.parse($("game").textContent);
const last = game.frames.length - 1;
const FULL_TABLE = -1;
let at = 0;

const whom = (chair) => game.players[chair]?.label.replace(/^You$/, "you");
const ranksIn = (counts) => ranksOf(counts).map((rank) => game.ranks[rank]);
const cards = (ranks, isSeen) => (isSeen ? cardsFaceUp(ranks) : cardsFaceDown(ranks.length));

function seatOf(frame, chair, isSeen) {
  const hand = ranksIn(frame.hands[chair]);
  return seat("div", {
    player: game.players[chair],
    count: hand.length,
    books: ranksIn(frame.books[chair]),
    cards: cards(hand, isSeen),
    isMover: chair === frame.mover,
  });
}

function belief(frame, chair, rank, value) {
  const known = frame.knowledge[chair][rank];
  const isLaid = frame.books.reduce((sum, laid) => sum + laid[rank], 0) === game.booksOfRank;
  const truth = frame.hands[chair][rank] ? 1 : -1;
  if (value === -truth) return fact(value, "false");
  return !value && known && !isLaid ? fact(known, "lost") : fact(value);
}

function showLog(frame, eyes, sees) {
  const oldest = frame.recalled[eyes]?.oldest ?? 0;
  const fresh = at ? game.frames[at - 1].events : 0;
  const told = game.log
    .slice(0, frame.events)
    .map(([chair, open, secret]) => (sees(chair) ? secret : open));
  const lines = told.map((text, n) => {
    if (n < oldest) return make("li", "forgotten", make("s", "", text));
    if (game.missed[eyes]?.includes(n)) return make("li", "missed", text);
    return make("li", n >= fresh ? "new" : "", text);
  });
  $("struck").hidden = !oldest;
  $("forgetter").textContent = whom(eyes);
  $("latest").textContent = told.slice(fresh).join(" ") || "The cards are dealt.";
  fillLog($("log"), lines);
}

function show(step) {
  at = Math.max(0, Math.min(step, last));
  const frame = game.frames[at];
  const eyes = Number($("eyes").value);
  const isFull = eyes === FULL_TABLE;
  const sees = (chair) => isFull || eyes === chair;
  const believed = (frame.recalled[eyes] ?? frame).knowledge;
  const pond = game.deck.slice(game.deck.length - frame.pond).map((rank) => game.ranks[rank]);
  const next = at === last ? game.ending : `${game.players[frame.mover].label} to ask.`;
  const factOf = (chair, rank) => belief(frame, chair, rank, believed[chair][rank]);
  $("slider").value = at;
  $("status").textContent = `Ask ${at} of ${last}. ${next}`;
  $("seats").replaceChildren(...game.players.map((_, chair) => seatOf(frame, chair, sees(chair))));
  $("pond-title").textContent =
    `Pond: ${counted(frame.pond, "card")}${isFull && frame.pond ? ", top card first" : ""}`;
  $("pond").replaceChildren(cards(pond, isFull));
  $("panel-title").textContent = isFull ? "What the table knows" : `Remembered by ${whom(eyes)}`;
  $("panel").replaceChildren(...knowledge(game.players, game.ranks, factOf));
  $("more").hidden = isFull;
  showLog(frame, eyes, sees);
}

function go(step) {
  show(step);
  // A notebook's frame has no address of its own.
  if (location.protocol !== "about:") {
    history.replaceState(null, "", `#ask=${at}&view=${$("eyes").value}`);
  }
}

function followAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  $("eyes").value = place.get("view");
  $("eyes").value ||= FULL_TABLE;
  show(Number.parseInt(place.get("ask"), 10) || 0);
}

const moves = { first: () => 0, back: () => at - 1, next: () => at + 1, last: () => last };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
for (const [id, move] of Object.entries(moves)) $(id).onclick = () => go(move());
document.onkeydown = (event) => {
  if (!keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  go(moves[keys[event.key]]());
};
for (const chair of game.players.keys()) $("eyes").add(new Option(`as ${whom(chair)}`, chair));
$("eyes").onchange = () => go(at);
$("slider").max = last;
// Browsers limit how often the address may change, so a drag is noted only when it ends.
$("slider").oninput = () => show($("slider").valueAsNumber);
$("slider").onchange = () => go(at);
window.onhashchange = followAddress;
followAddress();
