// Cards, seats and table knowledge, as both the replay viewer and the page for playing draw them.
// Text is only ever appended as text, so a bot's name cannot become markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function withAttributes(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Something that a screen reader reads as `label`, whatever it holds. */
export const picture = (element, label) =>
  withAttributes(element, { role: "img", "aria-label": label });

export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Each card's rank, from a count for each rank. */
export const ranksOf = (counts) => counts.flatMap((count, rank) => Array(count).fill(rank));

/** A card of `{ name }`, or with no rank, its back. */
export const card = (rank) => (rank ? make("span", "card", rank.name) : make("span", "card back"));

export const cardsFaceUp = (ranks) =>
  picture(make("span", "cards", ...ranks.map(card)), ranks.map((rank) => rank.name).join(", "));

export function cardsFaceDown(count) {
  const backs = Array.from({ length: count }, () => card());
  return withAttributes(make("span", "cards fan", ...backs), { "aria-hidden": true });
}

/** The number never shrinks, and what a name shares with another's gives way first. */
function nameplate({ number, name, plate: [shared, rest] }) {
  const parts = make("span", "name", make("span", "shared", shared), make("span", "", rest));
  const plate = make("span", "nameplate", make("span", "number", number), " ", parts);
  return withAttributes(plate, { title: name });
}

/** `books` are ranks, and `cards` is what to show of the hand. */
export function seat(tag, { player, count, books, cards, isMover }) {
  const piles = books.map((rank) => picture(make("span", "book", `${rank.name}s`), rank.plural));
  const laid = counted(books.length, "book") + (books.length ? ": " : "");
  return make(
    tag,
    isMover ? "seat mover" : "seat",
    nameplate(player),
    isMover ? make("span", "turn", " to ask ") : " ",
    cards,
    make("span", "count", `${counted(count, "card")},`),
    " ",
    make("span", "books", laid, ...piles),
  );
}

const FACTS = [
  ["lacks", "✗"],
  ["unknown", "–"],
  ["holds", "✓"],
];

/** A fact of -1, 0 or 1. `doubt` is "false" for a false belief, or "lost" for one forgotten. */
export function fact(value, doubt = "") {
  const [word, sign] = FACTS[value + 1];
  const shown = { "": sign, false: `${sign}!`, lost: `(${sign})` }[doubt];
  return make("td", doubt || word, picture(make("span", "", shown), `${word} ${doubt}`.trim()));
}

export const heading = (scope, ...children) =>
  withAttributes(make("th", "", ...children), { scope });

/** The rows of the panel, from a function of a player's place and a rank to a `fact`. */
export function knowledge(players, ranks, factOf) {
  const names = ranks.map((rank) => heading("col", rank.name));
  const rows = players.map((player, place) => {
    const facts = ranks.map((_, rank) => factOf(place, rank));
    return make("tr", "", heading("row", nameplate(player)), ...facts);
  });
  return [make("tr", "", heading("col", make("span", "unseen", "player")), ...names), ...rows];
}

const showEnd = (log) => log.scrollTo(0, log.scrollHeight);
const resizes = new ResizeObserver(([{ target }]) => showEnd(target));

export function fillLog(log, lines) {
  log.replaceChildren(...lines);
  resizes.observe(log);
  showEnd(log);
}
