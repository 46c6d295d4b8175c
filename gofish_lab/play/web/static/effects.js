// Cards that cross the table, and quiet sounds. Neither tells anything that the log does not.

import { $, card } from "../viewer/drawing.js";
import { settings } from "./settings.js";
import { seatButtons } from "./table.js";

const NOTES = {
  hit: [523, 659],
  miss: [262],
  book: [523, 659, 784],
  won: [523, 659, 784, 1047],
  lost: [392, 330],
};
const NOTE_SECONDS = 0.11;
const MOST_LINES = 4; // More are skipped moves, which are not acted out.
let audio = null;

function sound(name) {
  audio ??= new AudioContext();
  audio.resume();
  for (const [index, frequency] of NOTES[name].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.05, start).exponentialRampToValueAtTime(0.001, start + 0.25);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.25);
  }
}

function centreOf(seat) {
  const element = seat === null ? $("pond") : seat ? seatButtons()[seat - 1] : $("own");
  const box = element.getBoundingClientRect();
  return { left: `${box.x + box.width / 2}px`, top: `${box.y + box.height / 2}px` };
}

function fly({ seat, target, cards }) {
  for (let n = 0; n < cards; n++) {
    const flying = $("felt").appendChild(card());
    flying.classList.add("flying");
    const timing = { duration: 400, delay: 70 * n, easing: "ease-in-out", fill: "both" };
    flying.animate([centreOf(target), centreOf(seat)], timing).onfinish = () => flying.remove();
  }
}

export function playEffects(lines, result) {
  const moves = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (moves && lines.length <= MOST_LINES) lines.forEach(fly);
  if (!settings.sound) return;
  if (result) sound(result.has_won ? "won" : "lost");
  else if (lines.some((line) => line.kind === "book")) sound("book");
  else sound(lines[0].cards ? "hit" : "miss");
}

$("set-sound").addEventListener("change", ({ target }) => target.checked && sound("hit"));
