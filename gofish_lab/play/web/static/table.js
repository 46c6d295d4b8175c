// Drawing the table as the person sees it.

import {
  $,
  card,
  cardsFaceDown,
  counted,
  fact,
  fillLog,
  knowledge,
  make,
  ranksOf,
  seat,
  withAttributes,
} from "../viewer/drawing.js";

export const rankButtons = () => [...$("own").querySelectorAll("button")];
export const seatButtons = () => [...$("opponents").children];

/** Where the last ask is in the log. */
export const lastAsk = ({ log }) =>
  Math.max(
    0,
    log.findLastIndex((line) => line.kind === "ask"),
  );

function seatOf(tag, table, index, cards) {
  return seat(tag, {
    player: table.players[index],
    count: table.counts[index],
    books: ranksOf(table.books[index]).map((rank) => table.ranks[rank]),
    cards,
    isMover: table.mover === index,
  });
}

function rankButton(table, rank, pick) {
  const { name, plural } = table.ranks[rank];
  const cards = Array.from({ length: table.hand[rank] }, () => card(table.ranks[rank]));
  const button = make("button", "rank", ...cards);
  button.onclick = () => pick(rank);
  return withAttributes(button, {
    "aria-label": `${plural}, ${counted(cards.length, "card")}`,
    "data-rank": rank,
    "data-name": name,
  });
}

/** The log is new from line `fresh` on. */
export function drawTable(table, fresh, { pick, ask }) {
  const opponents = table.players.slice(1).map((_, index) => {
    const button = seatOf("button", table, index + 1, cardsFaceDown(table.counts[index + 1]));
    button.onclick = () => ask(index + 1);
    return button;
  });
  const hand = [...new Set(ranksOf(table.hand))].map((rank) => rankButton(table, rank, pick));
  const held = withAttributes(make("div", "hand", ...hand), {
    role: "group",
    "aria-label": "Your hand",
  });
  const latest = table.log.slice(lastAsk(table)).map((line) => line.words);
  const pond = make("span", "", `Pond: ${counted(table.pond, "card")}`);
  const factOf = (index, rank) => fact(table.knowledge[index][rank]);
  $("opponents").replaceChildren(...opponents);
  $("own").replaceChildren(seatOf("div", table, 0, held));
  $("pond").replaceChildren(cardsFaceDown(Math.min(table.pond, 8)), pond);
  $("latest").textContent = latest.join(" ") || "The cards are dealt.";
  $("controls").hidden = table.mover === null;
  $("hint").hidden = table.mover !== 0;
  $("skip").hidden = !table.mover;
  $("panel").replaceChildren(...knowledge(table.players, table.ranks, factOf));
  $("table-note").textContent = table.note;
  $("title").textContent = table.title;
  $("rules").replaceChildren(...table.rules.map((words) => make("p", "", words)));
  fillLog(
    $("log"),
    table.log.map((line, n) => make("li", n >= fresh ? "new" : "", line.words)),
  );
}

/** Show the rank that is `picked`, who may be asked for it, and any `hint`. */
export function markChoices(table, picked, hint) {
  for (const button of rankButtons()) {
    const rank = Number(button.dataset.rank);
    button.ariaPressed = rank === picked;
    button.ariaDisabled = table.mover !== 0;
    button.classList.toggle("hinted", rank === hint?.rank);
  }
  for (const [index, button] of seatButtons().entries()) {
    button.ariaDisabled = !table.legal[index + 1][picked];
    button.classList.toggle("hinted", index + 1 === hint?.seat);
  }
}
