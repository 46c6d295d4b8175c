// The keyboard at the table. An ask is final, so only Enter on an opponent makes a typed one.

import { $ } from "../viewer/drawing.js";
import { focusInSight } from "./focus.js";
import { rankButtons, seatButtons } from "./table.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const TYPED = /^[\dATJQK]$/;

// The last key, as the `name` of a rank, and the `table` at which it was typed.
let typed = null;

/** A digit is an opponent only straight after a typed rank, so the last two keys are the ask. */
function type(key, table, pickByName) {
  const before = typed?.table === table ? typed.name : null;
  const isTen = key === "T" || (key === "0" && before === "1");
  const opponent = seatButtons()[key - 2];
  typed = { name: isTen ? "10" : key, table };
  if (before && opponent) pickByName(before, opponent);
  else pickByName(typed.name);
}

function neighbour(step) {
  const row = seatButtons().includes(document.activeElement) ? seatButtons() : rankButtons();
  const index = row.indexOf(document.activeElement);
  return index < 0 ? row[0] : row.at((index + step) % row.length);
}

export function listenToKeys(tableNow, { hint, skip, pickByName, putBack }) {
  document.onpointerdown = () => {
    typed = null;
  };
  document.onkeydown = (event) => {
    const table = tableNow();
    if (event.altKey || event.ctrlKey || event.metaKey || !table || table.result) return;
    const key = event.key.toUpperCase();
    const isAtTable = event.target === document.body || $("felt").contains(event.target);
    const action = { H: hint, S: skip, ESCAPE: putBack, BACKSPACE: putBack }[key];
    const isGap = key === " " && typed !== null; // as in "Q 3"
    // A held key makes one ask, and a letter does not choose from the menu of paces.
    if (TYPED.test(key) || action || isGap || (event.repeat && key === "ENTER")) {
      event.preventDefault();
    }
    if (isAtTable && STEPS[event.key]) focusInSight(neighbour(STEPS[event.key]));
    if (event.repeat || isGap || key === "SHIFT") return;
    if (TYPED.test(key)) {
      type(key, table, pickByName);
    } else {
      typed = null;
      action?.();
    }
  };
}
