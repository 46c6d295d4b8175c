// The keyboard at the table. Tab, Enter and Space need nothing from here.

import { $ } from "../shared/drawing.js";
import { rankButtons, seatButtons } from "./table.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const TEN = ["T", "1", "0"];

function typed(key) {
  // Once a rank is picked, a digit is an opponent's number and never another rank.
  const hasPicked = rankButtons().some((button) => button.ariaPressed === "true");
  if (hasPicked && /^\d$/.test(key)) return seatButtons()[key - 2];
  return rankButtons().find(({ dataset }) => dataset.name === (TEN.includes(key) ? "10" : key));
}

function neighbour(step) {
  const row = seatButtons().includes(document.activeElement) ? seatButtons() : rankButtons();
  return row.at((row.indexOf(document.activeElement) + step) % row.length);
}

export function listenToKeys(tableNow, { hint, skip, putBack }) {
  document.onkeydown = (event) => {
    const isAtTable = event.target === document.body || $("felt").contains(event.target);
    const isPlain = !(event.altKey || event.ctrlKey || event.metaKey);
    if (!isAtTable || !isPlain || !tableNow() || tableNow().result) return;
    const key = event.key.toUpperCase();
    const action = { H: hint, S: skip, ESCAPE: putBack }[key];
    if (STEPS[event.key]) neighbour(STEPS[event.key])?.focus();
    else if (event.repeat && key !== "TAB")
      event.preventDefault(); // A held key makes one ask.
    else if (action) action();
    else typed(key)?.click();
  };
}
