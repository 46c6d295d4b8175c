// The three screens. The address says which is shown, so a reload or Back returns to it.

import { $ } from "../viewer/drawing.js";
import { focusInSight } from "./focus.js";
import { closeGame, openGame } from "./game.js";
import { showForm } from "./new-game.js";
import { showRecord } from "./record.js";
import { request, showProblem } from "./server.js";
import { loadSettings } from "./settings.js";

const TITLES = { game: "Go Fish", new: "New game: Go Fish", record: "Your record: Go Fish" };

function reveal(screen) {
  for (const name of Object.keys(TITLES)) $(name).hidden = name !== screen;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#${screen}` ? "page" : null;
  }
  document.title = TITLES[screen] ?? TITLES.game;
}

async function route() {
  const address = location.hash;
  const [screen, id] = address.slice(1).split("/");
  const load = async (path) => {
    const found = await request(path);
    return location.hash === address && found;
  };
  closeGame();
  showProblem("");
  reveal(null);
  if (screen === "game" && id) {
    await loadSettings();
    if (location.hash === address) await openGame(id, () => reveal("game"));
    return;
  }
  const found = await load(screen === "record" ? "record" : "lobby");
  if (!found) return;
  if (screen === "record" || screen === "new") {
    reveal(screen);
    (screen === "new" ? showForm : showRecord)(found, route);
    focusInSight($(screen).querySelector("h2"));
  } else {
    location.replace(found.latest ? `#game/${found.latest}` : "#new");
  }
}

// Whatever fails, the person is told, and trying again starts from what the server has saved.
window.onunhandledrejection = (event) => {
  event.preventDefault();
  showProblem(event.reason.message, event.reason.status);
};
window.onhashchange = route;
$("retry").onclick = route;
route();
