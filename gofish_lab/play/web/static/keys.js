// The keyboard at the table. Tab, Enter and Space need nothing from here.

import { $ } from "../viewer/drawing.js";
import { rankButtons, seatButtons } from "./table.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const TEN = ["T", "1", "0"];
const ONE_ASK = 1000; // milliseconds in which a digit belongs to the rank typed before it
let failedAt = -Infinity;

function type(key, pickByName) {
  const isDigit = /\d/.test(key);
  if (isDigit && performance.now() - failedAt < ONE_ASK) return;
  // Once a rank is picked, a digit that is an opponent's number is not another rank.
  const hasPicked = rankButtons().some((button) => button.ariaPressed === "true");
  const opponent = hasPicked && isDigit && seatButtons()[key - 2];
  if (opponent) opponent.click();
  else failedAt = pickByName(TEN.includes(key) ? "10" : key) ? -Infinity : performance.now();
}

function neighbour(step) {
  const row = seatButtons().includes(document.activeElement) ? seatButtons() : rankButtons();
  return row.at((row.indexOf(document.activeElement) + step) % row.length);
}

export function listenToKeys(tableNow, { hint, skip, pickByName, putBack }) {
  document.onkeydown = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !tableNow() || tableNow().result) return;
    const isAtTable = event.target === document.body || $("felt").contains(event.target);
    const key = event.key.toUpperCase();
    const typed = /^[\dATJQK]$/.test(key) && (() => type(key, pickByName));
    const action = typed || { H: hint, S: skip, ESCAPE: putBack }[key];
    if (isAtTable && STEPS[event.key]) neighbour(STEPS[event.key])?.focus();
    // A held key makes one ask, and a letter does not choose from the menu of paces.
    if (action || (event.repeat && key === "ENTER")) event.preventDefault();
    if (action && !event.repeat) action();
  };
}
