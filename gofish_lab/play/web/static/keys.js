// The keyboard at the table. Tab, Enter and Space need nothing from here.

import { $ } from "../viewer/drawing.js";
import { rankButtons, seatButtons } from "./table.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const TEN = ["T", "1", "0"];

/** A digit may be a rank or an opponent, and an ask is final, so typing alone never makes one. */
function type(key, pickByName) {
  const hasPicked = rankButtons().some((button) => button.ariaPressed === "true");
  const opponent = hasPicked && seatButtons()[key - 2];
  if (opponent) opponent.focus({ preventScroll: true });
  else pickByName(TEN.includes(key) ? "10" : key);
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
