// After a game: its result, replay, transcript and review, and the levels on the daily deal.

import { $, counted, make, withAttributes } from "../viewer/drawing.js";
import { figures } from "./parts.js";
import { request } from "./server.js";

const VERDICTS = {
  best: "Best",
  forced: "The only ask",
  undecided: "May be best",
  worse: "Worse",
  lost: "The game was already lost",
  won: "The game was already won",
};
let shown = null;

const isShown = (table) => table === shown && !$("game").hidden;

export function showResult(table) {
  const { id, result } = table;
  shown = table;
  $("result").hidden = !result;
  $("levels").hidden = $("reviewed").hidden = true;
  if (!result) return;
  $("outcome").textContent = result.words;
  $("result-note").textContent = result.note;
  $("replay").href = `games/${id}/replay`;
  $("transcript").onclick = () => download(id);
  $("review").hidden = !result.own_asks;
  $("review").onclick = () => {
    if ($("reviewed").hidden) review(table);
    $("review-title").focus();
  };
  if (sessionStorage.reviewed === id) review(table); // on coming back from one of its links
  if (result.is_daily) showLevels(table);
}

async function download(id) {
  const { text } = await request(`games/${id}/transcript`);
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  withAttributes(make("a", ""), { href, download: `go-fish-${id}.txt` }).click();
}

async function showLevels(table) {
  const parts = await request(`games/${table.id}/levels`).then(figures, (error) => [
    make("p", "", `The levels could not be compared: ${error.message}`),
  ]);
  if (!isShown(table)) return;
  $("levels").replaceChildren(...parts);
  $("levels").hidden = false;
}

function reviewed(id, { anchor, made, got, hit, win, top, behind, verdict, worth }) {
  const link = withAttributes(make("a", "", made), { href: `games/${id}/replay${anchor}` });
  link.onclick = () => sessionStorage.setItem("followed", link.href);
  const chances = `Chance of a hit ${hit}%, and of winning ${win}%.`;
  const other = top && ` The top ask was ${top}, by ${behind} points.`;
  const samples = ` This rests on ${worth}.`;
  const judged = make("span", "verdict", VERDICTS[verdict]);
  const answer = got ? `: got ${got}. ` : ": go fish. ";
  return make("li", verdict, link, answer, judged, make("div", "note", chances + other + samples));
}

async function review(table) {
  const asks = table.result.own_asks;
  let worse = 0;
  sessionStorage.reviewed = table.id;
  $("reviewed").hidden = false;
  $("review-list").replaceChildren();
  $("review-status").textContent = `Reviewing your ${counted(asks, "ask")}…`;
  for (let index = 0; index < asks; index++) {
    const row = await request(`games/${table.id}/review/${index}`).catch((error) => {
      $("review-status").textContent = "The review stopped.";
      throw error;
    });
    if (!isShown(table)) return;
    worse += row.verdict === "worse";
    $("review-list").append(reviewed(table.id, row));
    $("review-method").textContent = row.method;
    const link = $("review-list").lastChild.querySelector("a");
    if (link.href === sessionStorage.followed) link.focus();
  }
  $("review-status").textContent =
    `A better ask was found for ${worse || "none"} of your ${counted(asks, "ask")}.`;
}
