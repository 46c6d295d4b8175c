// The form for a new game, and the games in progress.

import { $, counted, make, withAttributes } from "../viewer/drawing.js";
import { houseRules } from "./house-rules.js";
import { confirmed, listing } from "./parts.js";
import { request } from "./server.js";

const REFUSED = 400;
const MODES = { 4: "Four of a rank make a book.", 2: "Two of a rank make a book." };

// One opponent: a list of bots, and a slider that shows while the list is on master.
function opponentChoice({ opponents, skills }, number, spec, onChange) {
  const options = opponents.map((opponent) => new Option(opponent.name, opponent.spec));
  const id = `memory-${number}`;
  const select = withAttributes(make("select", "", ...options), { "aria-describedby": id });
  const memory = withAttributes(make("div", "note"), { id });
  const slider = withAttributes(make("input", ""), {
    type: "range",
    max: skills.length - 1,
    "aria-label": `Skill of player ${number}`,
    "aria-describedby": id,
  });
  const value = withAttributes(make("span", ""), { "aria-hidden": "true" });
  const skill = make("label", "skill", "Skill ", slider, value);
  const master = skills.at(-1).spec;

  function show() {
    const stop = skills[slider.value];
    skill.hidden = select.value !== master;
    value.textContent = stop.name;
    slider.setAttribute("aria-valuetext", stop.name);
    const chosen = skill.hidden ? opponents[select.selectedIndex] : stop;
    memory.textContent = chosen.memory;
    return chosen.spec;
  }

  const savedStop = skills.findIndex((each) => each.spec === spec);
  select.value = savedStop < 0 ? spec : master;
  slider.value = savedStop < 0 ? slider.max : savedStop;
  select.onchange = slider.oninput = () => onChange(show());
  show();
  return make("div", "", make("label", "", `Player ${number} `, select), skill, memory);
}

function savedGame(game, reload) {
  const button = withAttributes(make("button", "", "Give up…"), {
    "aria-label": `Give up: ${game.title}`,
  });
  button.onclick = async () => {
    const question = `Give up this game? It will not count in your record. ${game.title}.`;
    if (!(await confirmed(question, "Give it up"))) return;
    await request(`games/${game.id}/give-up`, {});
    await reload();
  };
  return listing(game, button);
}

async function deal(choices) {
  $("deal").disabled = true;
  try {
    location.hash = `#game/${(await request("games", choices)).id}`;
  } catch (error) {
    $("deal").disabled = false;
    if (error.status !== REFUSED) throw error;
    $("house").open = true;
    $("refusal").textContent = `These choices do not work: ${error.message}`;
  }
}

export function showForm(lobby, reload) {
  const { mode } = $("form").elements;
  const rules = houseRules(lobby.switches);
  const isDaily = () => mode.value === "daily";
  const bots = () => (isDaily() ? lobby.daily.bots : lobby.last_bots);
  const switches = () => ({ ...rules.get(), book_size: Number(mode.value) });

  function showTable() {
    const choices = bots().map((spec, index) =>
      opponentChoice(lobby, index + 2, spec, (chosen) => bots().splice(index, 1, chosen)),
    );
    $("bots").replaceChildren(...choices);
    $("players").value = choices.length + 1;
    $("players").disabled = $("house").hidden = isDaily();
    $("seating").hidden = isDaily() && lobby.daily.is_begun;
    $("form").noValidate = isDaily();
    $("deal").textContent = $("seating").hidden ? "Go on" : "Deal";
    $("mode-note").textContent = MODES[mode.value] ?? lobby.daily.note;
  }

  function showRules() {
    const fits = ([, preset]) =>
      Object.entries(switches()).every(([name, value]) => preset[name] === value);
    $("preset").selectedIndex = lobby.presets.findIndex(fits) + 1;
    $("changes").textContent = rules.changes() ? `: ${counted(rules.changes(), "change")}` : "";
    $("refusal").textContent = "";
  }

  function useRules(values) {
    rules.set(values);
    mode.value = values.book_size;
    showTable();
  }

  const own = withAttributes(new Option("your own"), { disabled: "" });
  $("preset").replaceChildren(own, ...lobby.presets.map(([name]) => new Option(name)));
  $("preset").onchange = () => useRules(lobby.presets[$("preset").selectedIndex - 1][1]);
  for (const radio of mode) radio.onchange = showTable;
  $("players").onchange = () => {
    const length = $("players").value - 1;
    lobby.last_bots = Array.from({ length }, (_, index) => bots()[index] ?? bots().at(-1));
    showTable();
  };
  $("form").onchange = showRules;
  $("form").onsubmit = (event) => {
    event.preventDefault();
    deal({ bots: bots(), is_daily: isDaily(), switches: isDaily() ? {} : switches() });
  };
  useRules(lobby.last_switches);
  showRules();
  $("house").open = rules.changes() > 0;
  $("deal").disabled = false;
  $("saved").hidden = !lobby.games.length;
  $("saved-list").replaceChildren(...lobby.games.map((game) => savedGame(game, reload)));
}

// A browser can point at a bad number only if it is in sight.
$("house").addEventListener("invalid", () => $("house").toggleAttribute("open", true), true);
